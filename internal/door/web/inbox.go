package web

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/inbox"
)

type inboxPage struct {
	Notices     []noticeView
	Unread      int
	Paging      paging
	IsTruncated bool
}

// noticeView is a sentence that ends with the plan's name. Who, if there is anyone, begins it.
type noticeView struct {
	inbox.Notification
	Who, Did string
	// Link leads to the part of the plan that it is about.
	Link string
}

var deeds = map[plan.NoticeKind]string{
	plan.NoticeOfRequest:   "asked for your review of",
	plan.NoticeOfReview:    "reviewed",
	plan.NoticeOfRevision:  "changed the text since you reviewed",
	plan.NoticeOfDismissal: "dismissed your request for changes to",
	plan.NoticeOfComment:   "commented on",
	plan.NoticeOfReply:     "replied on",
	plan.NoticeOfMention:   "mentioned you on",
	plan.NoticeOfHandover:  "made you the owner of",
	plan.NoticeOfStaleness: "Code has changed under your approved plan",
	plan.NoticeOfTurnEnd:   "The model's turn has ended on",
}

var verdictsInWords = map[plan.Verdict]string{plan.Approve: "approved", plan.RequestChanges: "asked for changes to"}

func noticeOf(n inbox.Notification) noticeView {
	view, place := noticeView{Notification: n, Who: n.By, Did: deeds[n.Kind]}, ""
	switch n.Kind {
	case plan.NoticeOfReview:
		view.Did, place = cmp.Or(verdictsInWords[n.Verdict], view.Did), "#reviews"
	case plan.NoticeOfDismissal:
		place = "#reviews"
	case plan.NoticeOfComment, plan.NoticeOfReply, plan.NoticeOfMention:
		place = "#reviews" // where a mention without a thread is
		if n.Subject != nil {
			place = fmt.Sprint("#thread-", *n.Subject)
		}
	case plan.NoticeOfHandover:
		view.Who = cmp.Or(n.By, "The operator")
	case plan.NoticeOfStaleness:
		view.Who, place = "", "/drift"
	case plan.NoticeOfTurnEnd:
		view.Who, place = "", "#talk"
	case plan.NoticeOfRequest, plan.NoticeOfRevision:
		place = "?tab=comments" // beside the text, which is what they came to read
	}
	view.Link = fmt.Sprint("/plans/", n.Plan, place)
	return view
}

func showInbox(v visit) error {
	listed, err := v.Inbox.List(v.r.Context(), v.caller, v.text("cursor"))
	if err != nil {
		return err
	}
	page := inboxPage{Unread: listed.Unread, Paging: v.paging(listed.Next), IsTruncated: listed.Truncated}
	for _, n := range listed.Notifications {
		page.Notices = append(page.Notices, noticeOf(n))
	}
	return render(v, http.StatusOK, "inbox", page)
}

// unreadPart is the count beside the link to the inbox. It may have to ask GitHub, so no page waits for it.
func unreadPart(v visit) error {
	count, err := v.Inbox.Unread(v.r.Context(), v.caller)
	if err != nil {
		return err
	}
	return renderPart(v, http.StatusOK, "inbox", "unread", count)
}

func markInboxRead(v visit) error {
	if err := v.Inbox.MarkRead(v.r.Context(), v.caller, nil); err != nil {
		return err
	}
	return v.goTo("/inbox")
}
