package webhook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/plan"
)

// message is what a receiver of JSON gets.
type message struct {
	Type      plan.EventType `json:"type"`
	Timestamp time.Time      `json:"timestamp"`
	Data      messageData    `json:"data"`
}

type messageData struct {
	PlanID     uuid.UUID `json:"planId"`
	PlanName   string    `json:"planName"`
	Repository string    `json:"repository"`
	URL        string    `json:"url"`
	By         string    `json:"by,omitempty"`
	facts
}

// facts are all of an event's data that may leave the service.
type facts struct {
	Turn           string   `json:"turn,omitempty"`
	Thread         string   `json:"thread,omitempty"`
	Comment        string   `json:"comment,omitempty"`
	Review         string   `json:"review,omitempty"`
	Reviewers      []string `json:"reviewers,omitempty"`
	Verdict        string   `json:"verdict,omitempty"`
	Revision       int      `json:"revision,omitempty"`
	Status         string   `json:"status,omitempty"`
	PreviousStatus string   `json:"previousStatus,omitempty"`
	Reason         string   `json:"reason,omitempty"`
	Head           string   `json:"head,omitempty"`
	Edited         *int     `json:"edited,omitempty"`
	Deleted        *int     `json:"deleted,omitempty"`
}

func (s *Service) bodyOf(delivery Delivery, format Format) []byte {
	data := messageData{
		PlanID: delivery.Plan, PlanName: delivery.PlanName, Repository: delivery.Repository, By: delivery.By,
		URL: s.PublicURL + "/plans/" + delivery.Plan.String(),
	}
	_ = json.Unmarshal(delivery.Data, &data.facts) // it is our own
	if data.Thread != "" {
		data.URL += "#thread-" + data.Thread
	}
	body, _ := json.Marshal(message{delivery.Event, delivery.CreatedAt, data})
	if format == Slack {
		body, _ = json.Marshal(struct {
			Text        string `json:"text"`
			UnfurlLinks bool   `json:"unfurl_links"`
		}{Text: fmt.Sprintf("%s <%s|Open the plan>", forSlack(sentenceOf(delivery.Event, data)), data.URL)})
	}
	return body
}

func sentenceOf(event plan.EventType, data messageData) string {
	name, by := fmt.Sprintf("“%s” (%s)", data.PlanName, data.Repository), cmp.Or(data.By, "Someone")
	switch {
	case event == plan.CommentCreated:
		return fmt.Sprintf("%s commented on %s.", by, name)
	case event == plan.ReviewRequested:
		return fmt.Sprintf("%s asked %s to review %s.", by, strings.Join(data.Reviewers, ", "), name)
	case event == plan.ReviewSubmitted && data.Verdict == "approve":
		return fmt.Sprintf("%s approved revision %d of %s.", by, data.Revision, name)
	case event == plan.ReviewSubmitted:
		return fmt.Sprintf("%s asked for changes to revision %d of %s.", by, data.Revision, name)
	case event == plan.StatusChanged:
		return fmt.Sprintf("%s is now: %s.", name, strings.ReplaceAll(data.Status, "-", " "))
	case event == plan.WentStale:
		return fmt.Sprintf("%s is stale. Citations edited: %d. Deleted: %d.", name, *cmp.Or(data.Edited, new(0)), *cmp.Or(data.Deleted, new(0)))
	}
	return fmt.Sprintf("A turn on %s has ended: %s.", name, data.Status)
}

var (
	slackControls = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// Slack also makes mentions and links of plain text such as @here, #general and example.com.
	slackGuesses = regexp.MustCompile(`([@#.:])([^\s@#.:])`)
)

// forSlack returns text in which Slack finds no mention and no link. The space that it puts in has no width.
func forSlack(text string) string {
	return slackControls.Replace(slackGuesses.ReplaceAllString(text, "$1\u200b$2"))
}
