package tool

import (
	"context"
	"fmt"
	"slices"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// ReviewCitations is the tool's name, for the prompt that opens with its first page.
const ReviewCitations = "review_citations"

// ReviewTask asks a model for what no rule can check. It is the message of a review's turn, and opens the MCP prompt.
const ReviewTask = "Review the plan against its code. Go through every page of " + ReviewCitations + ", and decide whether " +
	"the lines bear out each sentence: its numbers, its conditions, its order, and what it says never happens. " +
	"Read on where they are not enough. " +
	"For each sentence that is false, or that you cannot settle, call add_comment with the sentence as the quote, and say what the " +
	"code does and where. Do not edit the plan. End by saying how many you checked, and how many you commented on."

// The bounds of a page, beside its budget.
const (
	claimsPerPage = 40
	filesPerPage  = 20
	charsPerClaim = 6000
)

type reviewPosition struct {
	Revision int  `json:"r"`
	Done     uint `json:"d"`
}

var reviewCitations = define(Tool{
	Name:        ReviewCitations,
	Description: "Show each sentence of the plan that cites lines beside those lines, to judge whether it is true.",
}, func(ctx context.Context, c *call, arguments cursorArguments) (Result, error) {
	at, err := cursor.Decode[reviewPosition](arguments.Cursor)
	if err != nil {
		return nil, err
	}
	sentences, revision, err := c.plan.CitedSentences(ctx)
	switch {
	case err != nil:
		return nil, err
	case arguments.Cursor != "" && at.Revision != revision:
		return nil, source.BadArgument("cursor", "The plan was saved since the first page. Start again without the cursor.")
	case at.Done > uint(len(sentences)):
		return nil, cursor.Invalid()
	}
	result := Review{Origin: c.origin("review"), Revision: revision, Total: len(sentences)}
	if result.Claims, err = c.reviewPage(ctx, sentences[at.Done:]); err != nil {
		return nil, err
	}
	if done := at.Done + uint(len(result.Claims)); done < uint(len(sentences)) {
		result.More = goOn(c, cursorArguments{cursor.Encode(reviewPosition{revision, done})})
	}
	return result, nil
})

// reviewPage returns the first sentences with their lines, as many as fit and at least one. It reads each file once.
func (c *call) reviewPage(ctx context.Context, sentences []plan.CitedSentence) ([]ReviewedClaim, error) {
	var files []fileRead
	sentences = sentences[:min(len(sentences), claimsPerPage)]
	for i, sentence := range sentences {
		if file := (fileRead{Path: sentence.Cites.Path}); slices.Contains(files, file) {
			continue
		} else if len(files) < filesPerPage {
			files = append(files, file)
			continue
		}
		sentences = sentences[:i]
		break
	}
	reads, err := source.Read(ctx, c.plan.Repo(), func(ctx context.Context, access source.Access) ([]fetchedRead, error) {
		return c.fetchAll(ctx, access, unfetched(files))
	})
	if err != nil {
		return nil, err
	}
	claims, left := []ReviewedClaim{}, c.budget.Chars
	for _, sentence := range sentences {
		read := reads[slices.Index(files, fileRead{Path: sentence.Cites.Path})]
		read.arguments.StartLine, read.arguments.EndLine = sentence.Cites.StartLine, sentence.Cites.EndLine
		lines, err := c.presentOne(ctx, read, min(charsPerClaim, c.budget.Chars/2))
		if err != nil {
			return nil, err
		}
		left -= lines.cost(c.budget) + c.budget.Cost(sentence.Sentence+sentence.Problem+sentence.Cites.Path) + readOverhead
		if left < 0 && len(claims) > 0 {
			break
		}
		claims = append(claims, ReviewedClaim{sentence, lines})
	}
	return claims, nil
}

// Review is a page of a plan's cited sentences.
type Review struct {
	Origin
	Revision int             `json:"revision"`
	Total    int             `json:"total"` // over all pages
	Claims   []ReviewedClaim `json:"claims"`
	More[cursorArguments]
}

// ReviewedClaim is a sentence beside its lines, which are a File or Refused.
type ReviewedClaim struct {
	plan.CitedSentence
	Source part `json:"source"`
}

// Outcome implements Result. The lines are logged and served as those of any read are.
func (r Review) Outcome() Outcome {
	reads := Results{Origin: r.Origin}
	for _, claim := range r.Claims {
		reads.Results = append(reads.Results, claim.Source)
	}
	return reads.Outcome()
}

// Text implements Result.
func (r Review) Text() string {
	text := r.heading("%d of the %d sentences of revision %d that cite lines", len(r.Claims), r.Total, r.Revision)
	for _, claim := range r.Claims {
		if claim.Assumption > 0 {
			fmt.Fprintf(text, "== Assumption %d says: %s\n", claim.Assumption, claim.Sentence)
		} else {
			fmt.Fprintf(text, "== Line %d of the plan says: %s\n", claim.Line, claim.Sentence)
		}
		if claim.Problem != "" {
			fmt.Fprintln(text, claim.Problem)
		}
		claim.Source.writePart(text)
	}
	return r.finish(text)
}
