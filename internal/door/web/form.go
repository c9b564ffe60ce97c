package web

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
)

// The hidden fields that the "form" template puts in every form that changes something. A request
// without them, such as a script's, acts for the session's account, once for each time it is sent.
const (
	accountField = "account" // the account that the form was drawn for
	keyField     = "key"     // random, and new each time the page is drawn
)

// readForm parses the request's fields. It holds a posted form to its account, and sets the caller's Submission.
func (v *visit) readForm() error {
	if v.r.ParseForm() != nil {
		return fault.Invalid("", "The form is malformed, or larger than %d MiB.", maxFormBytes>>20)
	}
	if v.isForAnotherAccount() {
		return fault.New(fault.Conflict, "That page was opened for another account, and this browser is now signed in as %s. Nothing was done.",
			v.caller.Actor.Name)
	}
	if v.r.PostForm.Has(keyField) { // with other values in it, the same form is a new request
		v.caller.Submission = v.Gate.SessionSecret(v.r, v.r.URL.RequestURI()+"\n"+v.r.PostForm.Encode())
	}
	return nil
}

func (v visit) isForAnotherAccount() bool {
	return v.caller.InBrowser && v.r.PostForm.Has(accountField) && parseID(v.r.PostForm.Get(accountField)) != v.caller.Account
}

// asks reports whether the request is one of our own forms, for the action named.
func (v visit) asks(action string) bool {
	return v.r.PostForm.Has(accountField) && v.r.PostForm.Get("do") == action
}

// deletedAccountAlready reports whether the request is the form that deletes an account, sent again after it worked.
func (v visit) deletedAccountAlready() bool {
	if v.r.ParseForm() != nil || !v.asks("delete-account") {
		return false
	}
	_, err := v.Accounts.Get(v.r.Context(), account.Caller{Account: parseID(v.text(accountField))})
	return fault.Is(err, fault.NotFound)
}

// okIfGone is for the error of a deletion: what is gone already was deleted by an earlier click.
func okIfGone(err error) error {
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	return err
}

// unsavedText returns the document that a refused form held, for the person to copy.
func (v visit) unsavedText() string {
	// Another site's form must not put its words on our page.
	if v.r.Method != http.MethodPost || v.r.Header.Get("Origin") != v.SignIn.PublicURL || v.r.ParseForm() != nil {
		return ""
	}
	return strings.TrimSpace(strings.Join(append([]string{v.text("body"), v.text("message")}, v.r.PostForm["assumption"]...), "\n\n"))
}

// pageOfForm returns the address of the page that a posted form was on. Most forms are sent to their own page.
func (v visit) pageOfForm() string {
	switch id, last := v.r.PathValue("id"), path.Base(v.r.URL.Path); {
	case id != "" && (last == "discussion" || last == "conversation"):
		return "/plans/" + parseID(id).String()
	case last == "sign-out":
		return "/"
	}
	return v.r.URL.RequestURI()
}

// parseID returns the zero id, which nothing has, for text that is none.
func parseID(text string) uuid.UUID {
	id, _ := uuid.Parse(text)
	return id
}

// typed is a refused form's fields. It is empty on any other page.
type typed url.Values

// Text returns a field, if the form was the one for the action.
func (t typed) Text(action, field string) string {
	if url.Values(t).Get("do") != action {
		return ""
	}
	return url.Values(t).Get(field)
}

// Has reports whether a choice was made in the form for the action. For any other form it reports the default.
func (t typed) Has(action, field, value string, byDefault bool) bool {
	if len(t) == 0 || url.Values(t).Get("do") != action {
		return byDefault
	}
	return slices.Contains(t[field], value)
}
