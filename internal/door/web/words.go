package web

import (
	"cmp"
	"fmt"
	"html/template"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// The services word their messages for programs and models. This file puts them, and figures, to people.

var (
	quotedField     = regexp.MustCompile(`^"([\w.]+)"`)
	assumptionField = regexp.MustCompile(`^assumptions\.(\d+)\.text$`)

	fieldNames = map[string]string{
		"body": "The text", "name": "The name", "message": "The message", "quote": "The quoted passage", "note": "The note",
		"q": "The search", "query": "The search", "glob": "The file pattern", "path": "The path", "ref": "The branch",
	}
	fieldMessages = map[string]string{
		"cursor":    "This page of the list is no longer there. Go back to its first page.",
		"state":     "That sign-in is over: it was used, has expired, or began in another browser. Start again.",
		"scopes":    "Tick at least one thing that the key may do.",
		"expiresAt": "Choose when the key expires.",
		"step":      "That step is no longer in the plan.",
		"parentId":  "That thread has been deleted.",
		"startLine": "The file does not have that line.",
		"returnTo":  "The link leads to an address that this service may not send you to.",
		"pull":      "Give a pull request's number or address, or a branch.",
	}
)

// inWords says what happened and what to do.
func inWords(failure *fault.Error) string {
	switch {
	case failure.Code == fault.InvalidToken:
		return "You are not signed in. Sign in, and try again."
	case failure.Code == fault.Forbidden && strings.Contains(failure.Message, "another site"):
		return "That form was sent from another site, so nothing was done. Open the page here, and try again."
	case failure.Code == fault.Internal:
		return "Something went wrong on our side. Try again shortly, and tell the operator if it goes on."
	}
	return reworded(failure.Field, strings.TrimSuffix(failure.Message, failure.ForPrograms))
}

func reworded(field, text string) string {
	if own, has := fieldMessages[field]; has {
		return own
	}
	return quotedField.ReplaceAllStringFunc(text, func(quoted string) string {
		name := strings.Trim(quoted, `"`)
		if index := assumptionField.FindStringSubmatch(name); index != nil {
			number, _ := strconv.Atoi(index[1])
			return fmt.Sprint("Assumption ", number+1)
		}
		if name != field { // it is something that the person typed
			return quoted
		}
		return cmp.Or(fieldNames[name], "That")
	})
}

// waysAround are a page's own, for the obstacles that a person can get past there.
var waysAround = map[source.Obstacle]string{
	source.BrokenPattern: " To search for the text as it is, untick Regex.",
	source.NoSnapshot:    " You can still browse its files.",
}

// refusedInWords starts from a result's plain message, and so has none of the advice that a model is given.
func refusedInWords(refused tool.Refused) string {
	refused.Message = refused.Plain
	return refusalInWords(refused.Refusal)
}

func refusalInWords(refusal source.Refusal) string {
	switch refusal.Reason {
	case source.NotFound:
		if refusal.Path == "" { // it is a revision that is not there
			break
		}
		if len(refusal.Suggestions) > 0 {
			return "The commit has no such path. Did you mean one of these?"
		}
		return "The commit has no such path."
	case source.Unsupported:
		return "There is no outline for this kind of file."
	case source.Binary:
		return "This is a binary file of " + size(refusal.Size) + ", so there is no text to show."
	case source.TooLarge:
		if refusal.Size > 0 {
			return "At " + size(refusal.Size) + ", this file is too large to show."
		}
	case source.IsSymlink:
		return "This is a symbolic link."
	case source.NotConnected:
		return "Connect GitHub to see the code."
	}
	return reworded(refusal.Field, refusal.Message) + waysAround[refusal.Obstacle]
}

var reasons = map[source.Reason]string{
	source.NotFound: "not there", source.InvalidArguments: "asked wrongly", source.SecretPath: "secret", source.Failed: "no answer",
	source.Preparing: "not ready yet", source.Unsupported: "no parser", source.LFSPointer: "in Git LFS", source.IsSymlink: "link",
	source.RepositoryUnavailable: "no access", source.AccessDenied: "no access", source.StoreUnavailable: "no answer",
}

// reasonInWords is a label of a word or two.
func reasonInWords(reason source.Reason) string {
	return cmp.Or(reasons[reason], strings.ReplaceAll(string(reason), "-", " "))
}

var causes = map[source.Reason]string{
	source.NotFound: "it is not there", source.InvalidArguments: "the request was not valid",
	source.NotConnected: "GitHub is not connected", source.AccessDenied: "GitHub refused access",
	source.RepositoryUnavailable: "GitHub no longer shows the repository", source.RateLimited: "a limit was reached",
	source.Failed: "there was no answer", source.StoreUnavailable: "there was no answer",
	source.Binary: "it is not text", source.TooLarge: "it is too large", source.LFSPointer: "it is kept in Git LFS",
	source.IsSymlink: "it is a symbolic link", source.IsSubmodule: "it is a submodule",
	source.SecretPath: "files with such a name hold credentials", history.OnlyRedacted: "only credentials changed, and those are hidden",
	source.Preparing: "the commit was still being prepared", source.Unsupported: "there is no parser for such a file",
	tool.Conflict: "the plan had changed meanwhile", source.Reason(fault.Forbidden): "that is not allowed",
}

// causeInWords is the clause that follows what could not be done. It is "" for no reason.
func causeInWords(reason source.Reason) string {
	if reason == "" {
		return ""
	}
	return cmp.Or(causes[reason], "it did not work")
}

// isOfConnection reports whether a refusal may be mended in the settings.
func isOfConnection(reason source.Reason) bool {
	return reason == source.NotConnected || reason == source.AccessDenied || reason == source.RepositoryUnavailable
}

// mayPass reports whether asking again may help.
func mayPass(reason source.Reason) bool {
	return reason == source.Failed || reason == source.RateLimited || reason == source.StoreUnavailable
}

var scopeWords = map[account.Scope]string{
	account.ReadPlans: "read plans", account.WritePlans: "write plans", account.SharePlans: "share plans", account.Manage: "manage the account",
}

func scopesInWords(scopes []account.Scope) string {
	words := make([]string, len(scopes))
	for i, scope := range scopes {
		words[i] = scopeWords[scope]
	}
	return "Can " + strings.Join(words, ", ")
}

// capital starts one of our own phrases with a capital letter.
func capital(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] }

func figure[Number int | int64](n Number) string {
	return message.NewPrinter(language.English).Sprint(n)
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return figure(n) + " " + many
}

func size(bytes int64) string {
	switch {
	case bytes < 1000:
		return counted(int(bytes), "byte", "bytes")
	case bytes < 999_950:
		return fmt.Sprintf("%.1f KB", float64(bytes)/1e3)
	case bytes < 999_950_000:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	}
	return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
}

func when(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") }

// ago says how long ago a recent time was, and gives the day of an older one.
func ago(t time.Time) template.HTML {
	const day = 24 * time.Hour
	words := "on " + t.UTC().Format("2 Jan 2006")
	switch since := time.Since(t); {
	case since < -time.Minute || since >= 14*day:
	case since < time.Minute:
		words = "just now"
	case since < time.Hour:
		words = counted(int(since/time.Minute), "minute ago", "minutes ago")
	case since < day:
		words = counted(int(since/time.Hour), "hour ago", "hours ago")
	default:
		words = counted(int(since/day), "day ago", "days ago")
	}
	return `<time title="` + escaped(when(t)) + `">` + escaped(words) + "</time>"
}
