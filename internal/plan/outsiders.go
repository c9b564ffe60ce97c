package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// outsidersPatience is short, since what was asked for has been done by then.
const outsidersPatience = 3 * time.Second

// WarnOfOutsiders returns a sentence for each of some logins whose owner cannot open the plan, and so will hear nothing of it.
// It speaks only on evidence. GitHub tells another person's rights only to someone who can push, and is asked with the
// caller's own credential.
func (h *Handle) WarnOfOutsiders(ctx context.Context, logins []string) []string {
	if len(logins) == 0 || !h.May(Sharing) && !h.May(Commenting) {
		return nil
	}
	people, err := h.service.Store.People(ctx, h.ref) // the plan may have been shared since it was opened
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, outsidersPatience)
	defer cancel()
	warnings := make([]string, len(logins))
	var asking task.Group
	asking.SetLimit(askedAtOnce)
	for i, login := range logins {
		asking.Go(func() error {
			warnings[i] = h.warningAbout(ctx, Shares{h.Reach, people}, login)
			return nil
		})
	}
	_ = asking.Wait() // a warning that cannot be had is left out
	return slices.DeleteFunc(warnings, func(warning string) bool { return warning == "" })
}

func (h *Handle) warningAbout(ctx context.Context, shares Shares, login string) string {
	var named Role
	if at := slices.IndexFunc(shares.People, func(p Person) bool { return strings.EqualFold(p.Login, login) }); at >= 0 {
		named = shares.People[at].Role
	}
	notShared := fmt.Sprintf("%s will not hear of this, because the plan is not shared with them.", login)
	switch {
	case strings.EqualFold(login, h.Owner.Login), strings.EqualFold(login, h.caller.Actor.For.Login):
		return ""
	case named == "" && shares.Audience == Private:
		return notShared
	}
	own, err := h.Rights(ctx)
	if err != nil || !own.CanPush {
		return ""
	}
	theirs, err := asCaller(ctx, h.caller, h.tokens, func(credential source.Credential) (connection.Rights, error) {
		return h.service.GitHub.RightsOf(ctx, credential, h.Repository.ID, login)
	})
	theirs.IsPrivate, theirs.IsInternal = own.IsPrivate, own.IsInternal
	theirs.CanRead = theirs.CanRead || !own.IsPrivate || own.IsInternal // which need no grant of their own
	switch {
	case err != nil:
		return ""
	case !theirs.CanRead:
		return fmt.Sprintf("%s will not hear of this until GitHub lets them read %s.", login, h.Repository)
	case shares.roleOf(named, theirs) == "":
		return notShared
	}
	return ""
}
