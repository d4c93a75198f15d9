package browser

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

var (
	anyScheme = regexp.MustCompile(`(?i)^[a-z][a-z0-9+.-]*:`)
	ownScheme = regexp.MustCompile(`(?i)^(https?|file|about|blob|data|javascript|mailto|chrome[a-z-]*):`)
)

// isForProgram is true of an address such as vscode://x. The browser asks about those in a dialog
// that nobody can see, and gives the page no input until it is answered.
func isForProgram(address string) bool {
	return anyScheme.MatchString(address) && !ownScheme.MatchString(address)
}

func (t *tab) tellRefused(address string) (notice string) {
	scheme, _, _ := strings.Cut(address, ":")
	notice = fmt.Sprintf("A web pane cannot open %.40s: links. Open the page in your browser for that.", scheme)
	t.page.tellLocked(func(frame *Frame) { frame.Notice = notice })
	return notice
}

// navigating ends a window whose link has got past helper.js, since only that takes the dialog down.
func (t *tab) navigating(address string) {
	if isForProgram(address) {
		t.page.dropLocked(t, "The page wants another program", t.tellRefused(address))
	}
}

// responded stops a redirect to a program.
func (s *session) responded(event fetch.EventRequestPaused) {
	i := slices.IndexFunc(event.ResponseHeaders, func(header *fetch.HeaderEntry) bool {
		return strings.EqualFold(header.Name, "Location") && isForProgram(header.Value)
	})
	if i < 0 || event.ResponseStatusCode/100 != 3 {
		send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: event.RequestID})
		return
	}
	s.tab.tellRefused(event.ResponseHeaders[i].Value)
	send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: event.RequestID, ErrorReason: network.ErrorReasonAborted})
}
