package keys

import "slices"

// Map says which chord does what. It never changes once made.
type Map struct {
	system  OS
	actions map[scopedChord]Action
	chords  map[Action][]Chord
	rebound map[Action]bool
}

type scopedChord struct {
	Chord
	scope Scope
}

// Binding replaces an action's default chords. No chords leaves it unbound.
type Binding struct {
	Action Action
	Chords []Chord
}

// Conflict is a chord that two actions asked for.
type Conflict struct {
	Chord         Chord
	Winner, Loser Action
}

// NewMap returns a system's defaults with bindings applied. A binding wins a
// chord from a default and from an earlier binding.
func NewMap(system OS, bindings ...Binding) (Map, []Conflict) {
	m := Map{system: system, actions: map[scopedChord]Action{}, chords: map[Action][]Chord{}, rebound: map[Action]bool{}}
	for _, binding := range bindings {
		m.rebound[binding.Action] = true
	}
	available := ActionsOn(system)
	var conflicts []Conflict
	for _, action := range available {
		if !m.rebound[action] {
			conflicts = append(conflicts, m.bind(action, defaultChords(system, action))...)
		}
	}
	for _, binding := range bindings {
		if slices.Contains(available, binding.Action) {
			conflicts = append(conflicts, m.bind(binding.Action, binding.Chords)...)
		}
	}
	return m, conflicts
}

func (m Map) bind(action Action, chords []Chord) []Conflict {
	var conflicts []Conflict
	for _, chord := range chords {
		owner, taken := m.LookupIn(action.Scope(), chord)
		if owner == action {
			continue
		}
		if taken {
			conflicts = append(conflicts, Conflict{Chord: chord, Winner: action, Loser: owner})
			m.chords[owner] = slices.DeleteFunc(m.chords[owner], func(c Chord) bool { return c == chord })
		}
		m.actions[scopedChord{chord, action.Scope()}] = action
		m.chords[action] = append(m.chords[action], chord)
	}
	return conflicts
}

// Lookup returns the action that a chord runs anywhere.
func (m Map) Lookup(chord Chord) (Action, bool) { return m.LookupIn(Anywhere, chord) }

// LookupIn returns the action that a chord runs in exactly this scope.
func (m Map) LookupIn(scope Scope, chord Chord) (Action, bool) {
	action, ok := m.actions[scopedChord{chord, scope}]
	return action, ok
}

// Chords returns the chords that run an action, the main one first.
func (m Map) Chords(action Action) []Chord { return slices.Clone(m.chords[action]) }

// Label returns the label of an action's main chord, or "" if it is unbound.
func (m Map) Label(action Action) string {
	if len(m.chords[action]) == 0 {
		return ""
	}
	return m.chords[action][0].LabelOn(m.system)
}

// IsDefault reports whether the person has no binding of their own for an action.
func (m Map) IsDefault(action Action) bool { return !m.rebound[action] }
