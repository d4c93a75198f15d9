// Package mcp offers the host's commands to agents as Clave's tools, over HTTP, stdio or one call.
// It decides nothing: the host knows who calls and what they may do.
package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"berth/protocol"
	"berth/workspace"
)

type tool struct {
	name, description string
	schema            func() *jsonschema.Resolved
	run               func(*protocol.Client, []byte) (string, error)
}

// define makes a tool of a function. Its schema comes from the tags of Args: jsonschema describes
// a field, and enum, range and default constrain it.
func define[Args, Result any](name, description string, run func(*protocol.Client, Args) (Result, error)) tool {
	schema := sync.OnceValue(schemaOf[Args])
	return tool{name: name, description: description, schema: schema, run: func(host *protocol.Client, given []byte) (string, error) {
		var args Args
		if err := decode(schema(), given, &args); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		result, err := run(host, args)
		if errors.Is(err, protocol.ErrPending) {
			return compact(pending{Status: "pending", Note: err.Error()})
		} else if err != nil {
			return "", err
		}
		return compact(result)
	}}
}

type pending struct {
	Status string `json:"status"`
	Note   string `json:"note"`
}

func compact[T any](result T) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(result)
	return strings.TrimSuffix(text.String(), "\n"), err
}

// longQuotation matches a refused value that would crowd out the reason after it.
var longQuotation = regexp.MustCompile(`^([^"]*"(?:[^"\\]|\\.){40})(?:[^"\\]|\\.)+"`)

func decode[Args any](schema *jsonschema.Resolved, given []byte, args *Args) error {
	var fields map[string]any
	if err := json.Unmarshal(given, &fields); err != nil {
		return fmt.Errorf("the arguments are not a JSON object: %w", err)
	}
	if fields == nil {
		fields = map[string]any{}
	}
	// Models often write null for an argument that they mean to leave out.
	maps.DeleteFunc(fields, func(name string, value any) bool {
		return value == nil && !slices.Contains(schema.Schema().Required, name)
	})
	if err := errors.Join(schema.ApplyDefaults(&fields), schema.Validate(fields)); err != nil {
		brief := longQuotation.ReplaceAllString(err.Error(), `$1…"`)
		return fmt.Errorf("%.500s", strings.NewReplacer("validating root: ", "", "validating /properties/", "").Replace(brief))
	}
	filled, _ := json.Marshal(fields)
	return json.Unmarshal(filled, args)
}

func schemaOf[Args any]() *jsonschema.Resolved {
	schema, err := jsonschema.For[Args](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[windowRef](): {AnyOf: []*jsonschema.Schema{{Type: "integer"}, {Type: "string", Enum: []any{protocol.Mine}}}},
	}})
	if err != nil {
		panic(err)
	}
	schema.AdditionalProperties = nil // Clave ignores arguments that it does not know.
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Args]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if property := schema.Properties[name]; property != nil {
			constrain(property, field.Tag)
		}
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		panic(err)
	}
	return resolved
}

func constrain(property *jsonschema.Schema, tag reflect.StructTag) {
	if slices.Contains(property.Types, "array") {
		property.Type, property.Types = "array", nil
	}
	values := property
	if property.Items != nil {
		values = property.Items
	}
	for value := range strings.FieldsSeq(tag.Get("enum")) {
		values.Enum = append(values.Enum, value)
	}
	if usual := tag.Get("default"); usual != "" && property.Type == "string" {
		property.Default = json.RawMessage(strconv.Quote(usual))
	} else if usual != "" {
		property.Default = json.RawMessage(usual)
	}
	var least, most int
	if _, err := fmt.Sscanf(tag.Get("range"), "%d-%d", &least, &most); err != nil {
		return
	}
	switch property.Type {
	case "string":
		property.MinLength, property.MaxLength = &least, &most
	case "array":
		property.MinItems, property.MaxItems = &least, &most
	default:
		property.Minimum, property.Maximum = new(float64(least)), new(float64(most))
	}
}

// windowRef is a window's id, or zero for "mine".
type windowRef workspace.WindowID

func (w *windowRef) UnmarshalJSON(data []byte) error {
	if string(data) == strconv.Quote(protocol.Mine) {
		return nil
	}
	return json.Unmarshal(data, (*workspace.WindowID)(w))
}

// Where is the arguments that say where something new goes.
type Where struct {
	Workspace protocol.WorkspaceTarget `json:"workspace,omitempty" jsonschema:"Workspace id or name; yours by default"`
	Window    windowRef                `json:"window,omitempty" jsonschema:"Window id, or mine (the default)"`
}

func (w Where) placement() protocol.Placement {
	return protocol.Placement{Workspace: w.Workspace, Window: workspace.WindowID(w.Window)}
}

// Session is the argument that names a tab.
type Session struct {
	SessionID protocol.Target `json:"sessionId" range:"1-500" jsonschema:"A session id, a tab name, mine or parent"`
}

// orNull makes the zero value JSON's null, as Clave's results have it.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// ToolNames lists the tools.
func ToolNames() (names []string) {
	for _, t := range tools {
		names = append(names, t.name)
	}
	return names
}

// Call runs one tool and returns its JSON result.
func Call(connect func() (*protocol.Client, error), name, arguments string) (string, error) {
	i := slices.IndexFunc(tools, func(t tool) bool { return t.name == name || t.name == "clave_"+name })
	if i < 0 {
		return "", fmt.Errorf("there is no tool %q; the tools are %s", name, strings.Join(ToolNames(), ", "))
	}
	host, err := connect()
	if err != nil {
		return "", err
	}
	defer host.Close()
	return tools[i].run(host, []byte(arguments))
}
