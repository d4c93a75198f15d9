package mcp

import (
	"slices"
	"strings"
	"testing"

	"berth/docs/generated"
)

func toolTable(tools []tool) string {
	table := generated.Heading("Tool", "Does, as the agent is told", "Parameters")
	for _, t := range tools {
		schema := t.schema().Schema()
		var parameters []string
		for _, name := range schema.PropertyOrder {
			parameter := generated.Code(name)
			if slices.Contains(schema.Required, name) {
				parameter = "**" + parameter + "**"
			}
			parameters = append(parameters, parameter)
		}
		table += generated.Row(generated.Code(t.name), t.description, strings.Join(parameters, ", "))
	}
	return table
}

func TestManualMatchesTheCode(t *testing.T) {
	generated.Check(t, "mcp.md", "tools", toolTable(tools))
	generated.Check(t, "assistant.md", "tools", toolTable(assistantTools))
}
