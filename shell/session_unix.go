//go:build unix

package shell

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// identity tells a process from a later one with its pid.
type identity struct {
	pid     int
	started int64
}

// task is a row of the system's process table.
type task struct {
	identity
	parent, group, session int
	name                   string
	hasTerminal, asleep    bool
}

// reuseHorizon is less time than a system takes to go through all its pids.
const reuseHorizon = time.Second

// session follows the processes that belong to a session leader which we started.
type session struct {
	id int

	mu     sync.Mutex
	reaped bool
	// known has the session that each member was in at the last listing.
	known map[identity]int
	// confirmed is when id was last known to be this session's.
	confirmed time.Time
}

// leaderReaped notes who is left, since from now on only they keep the id from being reused.
func (s *session) leaderReaped() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reaped, s.confirmed = true, time.Now()
	s.membersLocked(processTable())
}

// members lists the session's live processes and their detached children, oldest first.
func (s *session) members() []task {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reaped && len(s.known) == 0 {
		return nil
	}
	return s.membersLocked(processTable())
}

func (s *session) membersLocked(table []task) []task {
	stillOurs := !s.reaped || time.Since(s.confirmed) < reuseHorizon ||
		slices.ContainsFunc(table, func(t task) bool { return t.session == s.id && s.known[t.identity] == s.id })
	var members []task
	outsiders := map[int][]task{}
	for _, t := range table {
		inSession := stillOurs && t.session == s.id
		if inSession {
			s.confirmed = time.Now()
		}
		if was, known := s.known[t.identity]; inSession || (known && was == t.session) {
			members = append(members, t)
		} else {
			outsiders[t.parent] = append(outsiders[t.parent], t)
		}
	}
	for _, member := range slices.Clone(members) {
		for _, child := range outsiders[member.pid] {
			if family := descendants(child, outsiders); !servesOtherPanes(family) {
				members = append(members, family...)
			}
		}
	}
	s.known = map[identity]int{}
	for _, member := range members {
		s.known[member.identity] = member.session
	}
	slices.SortFunc(members, func(a, b task) int { return cmp.Or(cmp.Compare(a.started, b.started), cmp.Compare(a.pid, b.pid)) })
	return members
}

// servesOtherPanes knows a multiplexer by its terminals, and the server that all hand-started
// Codexes share by its argument. The family's first is its root.
func servesOtherPanes(family []task) bool {
	if slices.ContainsFunc(family, func(t task) bool { return t.hasTerminal }) {
		return true
	}
	args, _ := inspect(family[0].pid).CmdlineSlice()
	return slices.Contains(args, "--managed-daemon")
}

// descendants includes root.
func descendants(root task, children map[int][]task) []task {
	family := []task{root}
	for i := 0; i < len(family); i++ {
		family = append(family, children[family[i].pid]...)
		delete(children, family[i].pid)
	}
	return family
}

// kill repeats itself, since a member can fork between the listing and the signal.
func (s *session) kill() {
	await(killPatience, func() bool { return !signalAll(s.members(), unix.SIGKILL) })
}

// signalAll reports whether any of the tasks could be signalled.
func signalAll(tasks []task, signals ...unix.Signal) (reached bool) {
	for _, t := range tasks {
		for _, number := range signals {
			reached = unix.Kill(t.pid, number) == nil || reached
		}
	}
	return reached
}
