package remote

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"

	"berth/protocol"
	"berth/workspace"
)

// A window knows a remote host's ids with the host's name in front. They are found by their type,
// so a new command or field needs no entry anywhere, text that looks like an id is left alone, and
// no host can name anything of another's.

func isID(t reflect.Type) bool {
	return t.Kind() == reflect.String && (strings.HasSuffix(t.Name(), "ID") || strings.HasSuffix(t.Name(), "Target"))
}

var typesWithIDs sync.Map

// holdsIDs spares a walk through the rows of every frame.
func holdsIDs(t reflect.Type) bool {
	holds, known := typesWithIDs.Load(t)
	if !known {
		holds = reachesID(t, map[reflect.Type]bool{})
		typesWithIDs.Store(t, holds)
	}
	return holds.(bool)
}

func reachesID(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	switch seen[t] = true; t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return reachesID(t.Elem(), seen)
	case reflect.Map:
		return reachesID(t.Key(), seen) || reachesID(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if (field.IsExported() || field.Anonymous) && reachesID(field.Type, seen) {
				return true
			}
		}
	}
	return isID(t)
}

// eachID visits the ids in v, empty ones too. With rewriting set, visit may change them.
func eachID(v reflect.Value, rewriting bool, visit func(reflect.Value)) {
	if !v.IsValid() || !holdsIDs(v.Type()) {
		return
	}
	switch v.Kind() {
	case reflect.String:
		visit(v)
	case reflect.Pointer:
		eachID(v.Elem(), rewriting, visit)
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			eachID(v.Index(i), rewriting, visit)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() || field.Anonymous {
				eachID(value, rewriting, visit)
			}
		}
	case reflect.Map:
		rewritten := reflect.MakeMap(v.Type())
		visited := func(part reflect.Value) reflect.Value {
			copied := reflect.New(part.Type()).Elem()
			copied.Set(part)
			eachID(copied, rewriting, visit)
			return copied
		}
		for key, value := range v.Seq2() {
			rewritten.SetMapIndex(visited(key), visited(value))
		}
		if rewriting && !v.IsNil() {
			v.Set(rewritten)
		}
	}
}

// adopt puts a host's name on every id in what pointer points to.
func adopt(host string, pointer any) {
	eachID(reflect.ValueOf(pointer), true, func(id reflect.Value) {
		const longest = 8 << 10 // A template's holds a path.
		if own := id.String(); own != "" {
			id.SetString(protocol.OnHost(host, own[:min(len(own), longest)]))
		}
	})
}

// renamed returns a copy of args with other ids. The window may still be using the original.
func renamed(args any, rename func(string) string) (any, error) {
	t := reflect.TypeOf(args)
	if !holdsIDs(t) {
		return args, nil
	}
	encoded, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	copied := reflect.New(t)
	if err := json.Unmarshal(encoded, copied.Interface()); err != nil {
		return nil, err
	}
	eachID(copied, true, func(id reflect.Value) { id.SetString(rename(id.String())) })
	return copied.Interface(), nil
}

// address is what a command's arguments say about where it goes.
type address struct {
	ids []string
	// keyboard is set when an empty pane or target stands for the one that has the keyboard.
	keyboard bool
}

func addressOf(args any) (a address) {
	eachID(reflect.ValueOf(args), false, func(id reflect.Value) {
		switch text := id.String(); text {
		case "":
			a.keyboard = a.keyboard || id.Type() == reflect.TypeFor[protocol.Target]() || id.Type() == reflect.TypeFor[workspace.PaneID]()
		case protocol.Mine, protocol.Parent, string(protocol.NoGroup):
		default:
			a.ids = append(a.ids, text)
		}
	})
	return a
}
