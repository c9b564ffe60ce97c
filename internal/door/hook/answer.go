package hook

import "github.com/groundplan/groundplan/internal/door/hook/event"

// Answer is what a hook prints, unless it is zero. It never allows anything, so a plan that passes is still the user's to approve.
// Each agent reads some of its fields.
type Answer struct {
	// ToUser is shown to the user, and not to the model.
	ToUser string `json:"systemMessage,omitempty"`
	// Decision keeps the agent from stopping, or Gemini from calling a tool, and gives the model the Reason.
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Copilot and our plugin for opencode read at the top what the others read under Specific.
	toolAnswer
	Specific *specificAnswer `json:"hookSpecificOutput,omitempty"`
}

// toolAnswer denies the call of a tool, or adds to its result.
type toolAnswer struct {
	PermissionDecision string `json:"permissionDecision,omitempty"`
	PermissionReason   string `json:"permissionDecisionReason,omitempty"`
	Context            string `json:"additionalContext,omitempty"`
}

type specificAnswer struct {
	Event string `json:"hookEventName"`
	toolAnswer
	// Request answers Claude Code's PermissionRequest.
	Request *requestDecision `json:"decision,omitempty"`
}

type requestDecision struct {
	Behavior string `json:"behavior"`
	Message  string `json:"message"`
}

func answerTo(e event.Event, said reply) Answer {
	answer := Answer{ToUser: said.toUser}
	ofTool := toolAnswer{PermissionDecision: "deny", PermissionReason: said.toModel}
	if e.Kind == event.HasWritten {
		ofTool = toolAnswer{Context: said.toModel}
	}
	switch {
	case said.toModel == "":
	case e.Kind == event.Stops, e.Kind == event.LeavesPlanMode && e.Agent == event.Codex:
		answer.Decision, answer.Reason = "block", said.toModel
	case e.Kind == event.LeavesPlanMode && e.Agent == event.Gemini:
		answer.Decision, answer.Reason = "deny", said.toModel
	case e.Agent == event.Copilot, e.Agent == event.Opencode:
		answer.toolAnswer = ofTool
	case e.Name == "PermissionRequest":
		answer.Specific = &specificAnswer{Event: e.Name, Request: &requestDecision{"deny", said.toModel}}
	default:
		answer.Specific = &specificAnswer{Event: e.Name, toolAnswer: ofTool}
	}
	return answer
}
