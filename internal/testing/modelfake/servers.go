package modelfake

import (
	"regexp"
	"slices"
)

// Providers are the services that the server can stand in for. "openai" is a compatible server with no rules
// of its own but its reasoning, as vLLM and llama.cpp are; "responses" is OpenAI itself.
var Providers = []string{"anthropic", "openai", "responses", "gemini", "openrouter", "deepseek", "mistral", "ollama"}

// OpenAIChat is OpenAI's own Chat Completions, where no turn can run.
const OpenAIChat = "openai-chat"

// compatible are the servers that speak Chat Completions. Each rule's comment says where it was read.
var compatible = map[string]completions{
	"openai": {
		overflow: "This model's maximum context length is 128000 tokens.",
		thinking: func(step Step, _ string) []object { return fieldDeltas("reasoning_content", step.Thinking) },
	},
	OpenAIChat: {
		// OpenAI's answer for gpt-5.5 and later, as many public repositories record it.
		check: func(wire completionRequest) error {
			if len(wire.Tools) > 0 && wire.Effort != "none" {
				return refusal("Function tools with reasoning_effort are not supported for scripted in /v1/chat/completions. " +
					"To use function tools, use /v1/responses or set reasoning_effort to 'none'.")
			}
			return nil
		},
	},
	"gemini": {
		overflow: "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
		check:    checkThoughtSignatures, signsCalls: true,
	},
	"openrouter": {
		overflow: "This endpoint's maximum context length is 200000 tokens. However, you requested about 270000 tokens " +
			"(206000 of text input, 64000 in the output).",
		thinking: reasoningDetails, check: checkReasoningDetails, bindsThinking: true, takesCacheMarks: true,
	},
	"deepseek": {
		overflow: "This model's maximum context length is 131072 tokens. However, you requested 200000 tokens " +
			"(136000 in the messages, 64000 in the completion).",
		thinking: func(step Step, _ string) []object { return fieldDeltas("reasoning_content", step.Thinking) },
		check:    checkReasoningContent,
	},
	"mistral": {
		overflow: "Prompt contains 140000 tokens and 0 draft tokens, too large for model with 131072 maximum context length",
		check:    checkMistral, shortIDs: true,
	},
	// Ollama refuses nothing. Its log has "truncating input prompt" limit=4096 prompt=6280 keep=4 new=4096.
	"ollama": {
		overflow: "the input length exceeds the context length", cutsPrompt: true,
		thinking: func(step Step, _ string) []object { return fieldDeltas("reasoning", step.Thinking) },
	},
}

// refusal is an error in a provider's own words.
type refusal string

func (r refusal) Error() string { return string(r) }

func fieldDeltas(field, text string) (all []object) {
	for _, piece := range pieces(text) {
		all = append(all, object{field: piece})
	}
	return all
}

// checkThoughtSignatures is Gemini's rule for the first call of each step of the current turn: Gitlawb/openclaude#583
// has the refusal, and the notes of @ai-sdk/google 3.0.80 the value that stands in for another model's call.
func checkThoughtSignatures(wire completionRequest) error {
	for _, message := range slices.Backward(wire.Messages) {
		if message.Role == "user" {
			break
		}
		if len(message.Calls) == 0 {
			continue
		}
		switch call := message.Calls[0]; call.Extra.Google.Signature {
		case "":
			return refusal("Function call is missing a thought_signature in functionCall parts.")
		case sign(call.ID), "skip_thought_signature_validator":
		default:
			return refusal("Corrupted thought signature.")
		}
	}
	return nil
}

// checkReasoningContent is DeepSeek's rule for every assistant message, of earlier turns too: BerriAI/litellm#28057.
func checkReasoningContent(wire completionRequest) error {
	for _, message := range wire.Messages {
		if message.Role == "assistant" && message.Reasoning == "" && len(wire.Tools) > 0 {
			return refusal("The `reasoning_content` in the thinking mode must be passed back to the API.")
		}
	}
	return nil
}

var mistralID = regexp.MustCompile(`^[a-zA-Z0-9]{9}$`)

// checkMistral has two refusals of Mistral's API, and of vLLM serving its models, as many public repositories record them.
func checkMistral(wire completionRequest) error {
	for i, message := range wire.Messages {
		if i > 0 && message.Role == "user" && wire.Messages[i-1].Role == "tool" {
			return refusal("Unexpected role 'user' after role 'tool'")
		}
		if message.Role == "tool" && !mistralID.MatchString(message.CallID) {
			return refusal("Tool call id was " + message.CallID + " but must be a-z, A-Z, 0-9, with a length of 9.")
		}
	}
	return nil
}

// reasoningDetails streams Claude's thinking as OpenRouter does: in pieces of one index, and then its signature.
func reasoningDetails(step Step, prefix string) (all []object) {
	detail := func(field, value string) []object {
		return []object{{"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0, field: value}}
	}
	for _, piece := range pieces(step.Thinking) {
		all = append(all, object{"reasoning": piece, "reasoning_details": detail("text", piece)})
	}
	if len(all) > 0 {
		all = append(all, object{"reasoning_details": detail("signature", sign(prefix+step.Thinking))})
	}
	return all
}

// checkReasoningDetails holds the details to Anthropic's rule, since OpenRouter passes them on as thinking blocks.
func checkReasoningDetails(wire completionRequest) error {
	for i, message := range wire.Messages {
		for _, detail := range message.Details {
			if detail.Signature != sign(wire.prefix(i)+detail.Text) {
				return errBoundElsewhere
			}
		}
	}
	return nil
}
