package config

import (
	"fmt"
	"slices"

	"berth/config/tomltext"
)

// family is a set of tables that the person names, such as [agents.NAME], each read into a T.
type family[T any] struct {
	table   string
	members []member[T]
	list    func(*Settings) *[]T
	named   func(string) T
	// canonical gives the form in which two names are compared.
	canonical func(string) string
}

// member is one key of a family's tables.
type member[T any] struct {
	key, expected, description string
	read                       func(*Settings, *T, tomltext.Value) error
}

func declareMember[T, V any](key string, format format[V], description string, set func(*T, V)) member[T] {
	return member[T]{key, format.expected, description, func(settings *Settings, table *T, value tomltext.Value) error {
		decoded, err := format.read(settings, value)
		set(table, decoded)
		return err
	}}
}

var families = []interface {
	name() string
	read(*decoder, tomltext.Entry) error
}{agentTables, profileTables, repositoryTables}

func (f family[T]) name() string { return f.table }

func (f family[T]) read(d *decoder, entry tomltext.Entry) error {
	if len(entry.Path) <= 2 {
		return expectTable(entry)
	}
	var known []string
	for _, member := range f.members {
		known = append(known, member.key)
	}
	key, ok := findName(entry.Path[2], known)
	if !ok {
		d.unknown(entry, known)
		return nil
	}
	tables, name := f.list(&d.settings), f.table+"."+f.canonical(entry.Path[1])
	i, begun := d.places[name]
	if !begun {
		i, *tables = len(*tables), append(*tables, f.named(entry.Path[1]))
		d.places[name] = i
	}
	value, err := d.claimAs(fmt.Sprintf("%s[%d].%s", f.table, i, key), entry, 3)
	if err != nil {
		return err
	}
	return f.members[slices.Index(known, key)].read(&d.settings, &(*tables)[i], value)
}
