package chat

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/kballard/go-shellquote"
)

// codexRequest has the parameters of the requests that Berth knows.
type codexRequest struct {
	ThreadID, ItemID, Reason string

	Command, Cwd, GrantRoot            string
	NetworkApprovalContext             struct{ Host string }
	Permissions, AdditionalPermissions json.RawMessage
	AvailableDecisions                 []json.RawMessage

	Questions []askedQuestion

	ServerName, Message, Mode string
	RequestedSchema           struct{ Properties map[string]json.RawMessage }
	Meta                      struct {
		Arguments json.RawMessage `json:"tool_params"`
	} `json:"_meta"`
}

type codexResponse struct {
	Decision    json.RawMessage         `json:"decision,omitempty"`
	Permissions json.RawMessage         `json:"permissions,omitempty"`
	Scope       string                  `json:"scope,omitempty"`
	Action      string                  `json:"action,omitempty"`
	Content     json.RawMessage         `json:"content,omitempty"`
	Answers     map[string]codexAnswers `json:"answers,omitzero"`
}

type codexAnswers struct {
	Answers []string `json:"answers"`
}

// responses has what Codex is told for each choice.
type responses map[Choice]codexResponse

func decisions(always json.RawMessage) responses {
	return responses{Allow: {Decision: raw("accept")}, AllowAlways: {Decision: always}, Deny: {Decision: raw("decline")}}
}

func (d *codex) hearRequest(message rpcMessage) {
	respond := func(response codexResponse) { tell(d.Conversation, rpcMessage{ID: message.ID, Result: raw(response)}) }
	asked, nothing := decode[codexRequest](message.Params), json.RawMessage("{}")
	request, choices := Request{Kind: Permission, Reason: asked.Reason}, responses{}
	switch message.Method {
	case "item/commandExecution/requestApproval":
		choices = d.describeCommand(asked, &request)
	case "item/fileChange/requestApproval":
		request.Title, request.Diffs = "Allow this edit?", d.diffs(d.edits[asked.ItemID])
		if request.Subject = pathsOf(request.Diffs); !isWhole(request.Diffs) {
			request.Input = indented(d.edits[asked.ItemID])
		}
		request.Always, choices = "edits to "+cmp.Or(asked.GrantRoot, "these files")+" in this session", decisions(raw("acceptForSession"))
	case "item/permissions/requestApproval":
		request.Title, request.Input, request.Always = "Allow this access for the turn?", indented(asked.Permissions), "this access in this session"
		choices = responses{
			Allow: {Permissions: asked.Permissions, Scope: "turn"}, AllowAlways: {Permissions: asked.Permissions, Scope: "session"}, Deny: {Permissions: nothing, Scope: "turn"},
		}
	case "item/tool/requestUserInput":
		request = questionsRequest(d.Title, asked.Questions)
	case "mcpServer/elicitation/request":
		request.Title, request.Subject, request.Input = "Allow "+asked.ServerName+"?", asked.Message, indented(asked.Meta.Arguments)
		choices = responses{Allow: {Action: "accept", Content: nothing}, Deny: {Action: "decline"}}
		if asked.Mode != "form" || len(asked.RequestedSchema.Properties) > 0 {
			d.note(Event, "%s asked for a form to be filled in, which only Codex's terminal can show: %s", asked.ServerName, asked.Message)
			respond(choices[Deny])
			return
		}
	default:
		const methodNotFound = -32601
		tell(d.Conversation, rpcMessage{ID: message.ID, Error: &rpcError{methodNotFound, unsupported}})
		return
	}
	d.ask(asked.ThreadID+" "+string(message.ID), request, func(reply Reply) {
		if reply.Choice == Deny && reply.Text != "" {
			d.call("turn/steer", raw(codexParams{Thread: d.id, ExpectedTurn: d.turn, Input: codexInput(input{text: reply.Text})}), d.showFailure)
		}
		response := choices[reply.Choice]
		if request.Kind == Questions {
			response.Answers = map[string]codexAnswers{}
			for i := 0; i < len(asked.Questions) && reply.Choice == Allow; i++ {
				response.Answers[asked.Questions[i].ID] = codexAnswers{reply.Answers[i]}
			}
		}
		respond(response)
	})
}

func (d *codex) describeCommand(asked codexRequest, request *Request) responses {
	request.Title, request.Subject, request.Input = "Allow this command?", withoutShell(asked.Command), indented(asked.AdditionalPermissions)
	if host := asked.NetworkApprovalContext.Host; host != "" {
		request.Title = "Allow a connection to " + host + "?"
	}
	if asked.Cwd != "" && asked.Cwd != d.Command.Dir {
		request.Reason = strings.TrimSpace(request.Reason + "\nIt runs in " + asked.Cwd)
	}
	for _, offered := range asked.AvailableDecisions {
		prefix := decode[struct {
			AcceptWithExecpolicyAmendment struct {
				Prefix []string `json:"execpolicy_amendment"`
			}
		}](offered).AcceptWithExecpolicyAmendment.Prefix
		switch {
		case len(prefix) > 0:
			request.Always = "commands that start with " + shellquote.Join(prefix...) + " in every project"
		case decode[string](offered) == "acceptForSession":
			request.Always = "this request in this session"
		default:
			continue
		}
		return decisions(offered)
	}
	return decisions(nil)
}
