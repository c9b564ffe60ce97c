package model

import (
	"regexp"
	"strconv"
	"strings"
)

// leastOutputTokens is where halving the limit on output stops.
const leastOutputTokens = 4000

// adjustments are the ways in which servers of one wire format differ. What a name or address does not tell
// is learnt from the server's first refusal, and kept until the process ends.
type adjustments struct {
	outputTokens int
	// newTokenField names the limit max_completion_tokens. OpenAI's reasoning models refuse the older
	// max_tokens, and some compatible servers ignore the newer.
	newTokenField bool
	// needsReasoning and needsSignature are for servers that refuse an answer without their own attachment,
	// such as one by another model. It gets a stand-in.
	needsReasoning, needsSignature bool
	// A server may not know Anthropic's eager_input_streaming, or have no reasoning to encrypt.
	noEagerInput, noEncryptedReasoning bool
	// noStreamOptions is for a server that reports usage unasked, and refuses to be asked.
	noStreamOptions bool
	// asksToCache sends cache_control in OpenAI's formats. It is for Claude behind OpenRouter or a gateway.
	asksToCache bool
	// noCacheKey is for a server that does not know prompt_cache_key.
	noCacheKey bool
}

func firstAdjustments(o Options) adjustments {
	name := strings.ToLower(o.Model)
	return adjustments{
		outputTokens:   o.MaxOutputTokens,
		newTokenField:  strings.Contains(o.URL, "api.openai.com/") || strings.Contains(o.URL, ".azure.com/"),
		needsReasoning: strings.HasPrefix(name, "openai/deepseek-") && !strings.ContainsAny(name[len("openai/"):], "/:"),
		needsSignature: strings.HasPrefix(name, "openai/gemini-"),
		asksToCache:    strings.HasPrefix(name, "openai/") && strings.Contains(name, "claude"),
	}
}

var (
	namesOutputLimit = anyOf(
		"max_(completion_|output_|new_)?tokens", "maxoutputtokens", `\d+ (in|for) the (completion|output)`, "output tokens must be reduced",
	)
	// askedBesideInput finds the total in "you requested 70000 tokens (6000 in the messages, 64000 in the completion)".
	askedBesideInput = regexp.MustCompile(`requested (?:about )?(\d+)`)
)

// after returns the adjustments that avoid a refusal, or the same ones if none would.
func (a adjustments) after(refusal string) adjustments {
	refusal = strings.ToLower(refusal)
	says := func(words string) bool { return strings.Contains(refusal, words) }
	switch {
	case says("eager_input_streaming"):
		a.noEagerInput = true
	case says("stream_options"):
		a.noStreamOptions = true
	case says("cache_control"), says("cache control"):
		a.asksToCache = false
	case says("prompt_cache_key"):
		a.noCacheKey = true
	case says("encrypted content is not supported"):
		a.noEncryptedReasoning = true
	case says("reasoning_content") && (says("must be passed back") || says("missing")):
		a.needsReasoning = true
	case says("missing") && says("thought_signature"):
		a.needsSignature = true
	case says("use 'max_completion_tokens' instead"):
		a.newTokenField = true
	case a.outputIsAtFault(refusal):
		a.outputTokens = max(a.outputTokens/2, min(a.outputTokens, leastOutputTokens))
	}
	return a
}

// outputIsAtFault tells a limit on output that the model can never meet from one that only leaves too
// little room for a long conversation, which is the conversation's to make.
func (a adjustments) outputIsAtFault(refusal string) bool {
	if !namesOutputLimit.MatchString(refusal) || strings.Contains(refusal, "exceed context limit") {
		return false
	}
	if match := askedBesideInput.FindStringSubmatch(refusal); match != nil {
		total, _ := strconv.Atoi(match[1])
		return a.outputTokens > total/2
	}
	return !overlongSigns.MatchString(refusal) || a.outputTokens > 4*leastOutputTokens
}
