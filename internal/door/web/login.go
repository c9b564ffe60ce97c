package web

import "net/http"

type loginPage struct {
	Code, Problem          string
	IsApproved, IsDeclined bool
}

// showLogin asks for the code that the command groundplan shows. It never takes one from the address.
func showLogin(v visit) error { return render(v, http.StatusOK, "login", loginPage{}) }

func answerLogin(v visit) error {
	code, isApproved := v.r.PostForm.Get("code"), v.r.PostForm.Get("decision") == "approve"
	if err := v.OAuth.AnswerLogin(v.r.Context(), v.caller, code, isApproved); err != nil {
		v, problem := v.problem(err)
		return render(v, http.StatusOK, "login", loginPage{Code: code, Problem: problem})
	}
	return render(v, http.StatusOK, "login", loginPage{IsApproved: isApproved, IsDeclined: !isApproved})
}
