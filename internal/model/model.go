// Package model adapts Anthropic and OpenAI-compatible servers to chat.Model.
//
// The official SDKs send the requests and decode the streams. Request bodies are plain structs,
// because the SDKs' parameter types copy a long conversation once for each level of nesting.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/chat"
)

const (
	anthropicProvider = "anthropic"
	openAIProvider    = "openai"

	anthropicURL = "https://api.anthropic.com"
	openAIURL    = "https://api.openai.com/v1"

	defaultMaxOutputTokens = 16384
	defaultStall           = 2 * time.Minute
)

// Options says which model to use and how to reach it.
type Options struct {
	// Model is anthropic/NAME or openai/NAME. NAME may hold slashes.
	Model string
	// URL is the SDK's base URL; empty is the provider's own. Key goes only there.
	URL, Key string
	// AnthropicKey and OpenAIKey stand in for Key, but only at the provider's own URL.
	AnthropicKey, OpenAIKey string
	// MaxOutputTokens limits one reply. Zero is 16,384.
	MaxOutputTokens int
	// Stall is how long the server may send nothing, before or during the stream. Zero is two minutes.
	Stall time.Duration
}

// New checks the options and returns their model. It contacts nobody.
func New(o Options) (chat.Model, error) {
	provider, name, _ := strings.Cut(o.Model, "/")
	if strings.TrimSpace(name) == "" || (provider != anthropicProvider && provider != openAIProvider) {
		return nil, errors.New("GROUNDPLAN_MODEL must be anthropic/NAME or openai/NAME")
	}
	if o.MaxOutputTokens < 0 || o.Stall < 0 {
		return nil, errors.New("the model's output limit and stall time must not be negative")
	}
	o.MaxOutputTokens = cmp.Or(o.MaxOutputTokens, defaultMaxOutputTokens)
	o.Stall = cmp.Or(o.Stall, defaultStall)

	ownURL, usualKey, usualVariable := anthropicURL, o.AnthropicKey, "ANTHROPIC_API_KEY"
	if provider == openAIProvider {
		ownURL, usualKey, usualVariable = openAIURL, o.OpenAIKey, "OPENAI_API_KEY"
	}
	o.URL = strings.TrimRight(cmp.Or(o.URL, ownURL), "/")
	base, err := url.Parse(o.URL)
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Hostname() == "" ||
		base.User != nil || strings.ContainsAny(o.URL, "?#") {
		return nil, errors.New("GROUNDPLAN_MODEL_URL must be an http or https URL with no user, query or fragment")
	}
	if o.URL == ownURL {
		if o.Key = cmp.Or(o.Key, usualKey); o.Key == "" {
			return nil, fmt.Errorf("GROUNDPLAN_MODEL needs a key: set GROUNDPLAN_MODEL_KEY or %s", usualVariable)
		}
	}
	o.Key = strings.TrimSpace(o.Key)
	if provider == anthropicProvider {
		return newAnthropic(name, o), nil
	}
	return newOpenAI(name, o), nil
}
