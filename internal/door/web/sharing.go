package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
)

// The choices for a person that are not roles.
const (
	asReviewer = "reviewer"
	asNobody   = "none"
)

// visibilityPatience is how long the dialog waits for GitHub, without which access can still be taken away.
const visibilityPatience = 2 * time.Second

type sharingPage struct {
	// Shown is the plan's sharing now, which the form sends back to tell what was changed in it. Chosen is what its fields say.
	Shown, Chosen plan.Reach
	People        []personRow
	// Readers says who the repository's readers are.
	Readers string
	Link    string
	// Add is the logins that were typed, and AddAs what they are to be.
	Add, AddAs string
	Problem    string
}

type personRow struct {
	plan.Person
	Chosen plan.Role
}

func showSharing(v visit) error {
	if err := v.plan.Require(plan.Sharing); err != nil {
		return err
	}
	return v.renderSharing(sharingPage{AddAs: asReviewer}, plan.Amendment{})
}

// renderSharing shows who has the plan now, with the changes that are not saved yet.
func (v visit) renderSharing(page sharingPage, unsaved plan.Amendment) error {
	shares, err := v.plan.Shares(v.r.Context())
	if err != nil {
		return err
	}
	page.Link, page.Readers, page.Shown = v.SignIn.PublicURL+"/plans/"+v.plan.ID.String(), v.whoReads(), shares.Reach
	if shares.Audience == plan.Private {
		page.Shown.Role = plan.Commenter // what choosing an audience is usually for
	}
	page.Chosen = plan.Reach{Audience: cmp.Or(unsaved.Audience, page.Shown.Audience), Role: cmp.Or(unsaved.Role, page.Shown.Role)}
	for _, person := range shares.People {
		row := personRow{person, person.Role}
		if at := slices.IndexFunc(unsaved.Changed, func(changed plan.Person) bool { return changed.Login == person.Login }); at >= 0 {
			row.Chosen = cmp.Or(unsaved.Changed[at].Role, asNobody)
		}
		page.People = append(page.People, row)
	}
	return render(v, http.StatusOK, "sharing", page)
}

// whoReads says how far the audience "readers" reaches, or would if it were chosen now.
func (v visit) whoReads() string {
	const (
		anyone     = "anyone who can sign in here and has the link"
		enterprise = "everyone in your enterprise"
	)
	ctx, cancel := context.WithTimeout(v.r.Context(), visibilityPatience)
	defer cancel()
	now, err := v.plan.Rights(ctx)
	reach, isChosen := v.plan.Reach, v.plan.Reach.Audience == plan.Readers
	switch {
	case err != nil:
		return "If the repository is internal, that is " + enterprise + ". If it is public, that is " + anyone + "."
	case isChosen && !reach.IsAsMeant(now):
		return "The repository has been opened up since you chose this, but the plan does not open up: only those who can push have it."
	case !now.IsPrivate:
		return "The repository is public, so that is " + anyone + "."
	case now.IsInternal:
		return "The repository is internal, so that is " + enterprise + "."
	case isChosen && reach.IsPublic:
		return "The repository is private now. If it turns public again, that is " + anyone + "."
	}
	return "The repository is private. If it turns public, the plan does not open up."
}

// saveSharing gives the form back with its changes whenever it is refused.
func saveSharing(v visit) error {
	if err := v.plan.Require(plan.Sharing); err != nil {
		return err
	}
	page, amendment := sharingPage{Add: v.text("add"), AddAs: v.text("add-as")}, v.amendment()
	added, err := v.share(page, amendment)
	if err != nil {
		v, page.Problem = v.problem(err)
		return v.renderSharing(page, amendment)
	}
	return v.backToPlan(added)
}

// amendment returns the fields that differ from what the form showed. The form may have been open for long, so the others must
// not undo what has happened since.
func (v visit) amendment() (amendment plan.Amendment) {
	isChanged := func(field string) bool { return v.text(field) != v.text("shown-"+field) }
	if isChanged("audience") {
		amendment.Audience = plan.Audience(v.text("audience"))
	}
	if isChanged("audience") || isChanged("role") {
		amendment.Role = plan.Role(v.text("role"))
	}
	for _, login := range v.r.PostForm["person"] {
		if role := v.text("role-" + login); role == asNobody {
			amendment.Changed = append(amendment.Changed, plan.Person{Login: login})
		} else if isChanged("role-" + login) {
			amendment.Changed = append(amendment.Changed, plan.Person{Login: login, Role: plan.Role(role)})
		}
	}
	return amendment
}

// share saves the form, and returns the logins of those whom it added.
func (v visit) share(page sharingPage, amendment plan.Amendment) ([]string, error) {
	added := strings.FieldsFunc(page.Add, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	for _, typed := range added {
		if login, _ := account.ParseLogin(typed); strings.EqualFold(login, v.plan.Owner.Login) {
			return nil, fault.Invalid("add", "%s is you. Name someone else.", login)
		}
		if page.AddAs == asReviewer {
			amendment.Reviewers = append(amendment.Reviewers, typed)
		} else {
			amendment.Added = append(amendment.Added, plan.Person{Login: typed, Role: plan.Role(page.AddAs)})
		}
	}
	shares, err := v.plan.AmendShares(v.r.Context(), amendment)
	return shares.LoginsAmong(added), err
}

type noPlanPage struct {
	connecting
	Login string
}

// showNoPlan answers for a plan that the visitor cannot open, in the same way whether or not it exists. A colleague who has
// just signed in connects GitHub here, and comes back to the plan.
func showNoPlan(v visit) error {
	status, err := v.connecting()
	if err != nil {
		return err
	}
	status.Plan = parseID(v.r.PathValue("id")).String()
	return render(v, http.StatusNotFound, "noplan", noPlanPage{status, status.Connection.Login})
}
