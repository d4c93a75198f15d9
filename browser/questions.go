package browser

import (
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const (
	maxTitle   = 200
	maxMessage = 2000
)

// question is a Question and the way to its asker.
type question struct {
	*Question
	answer func(Answer)
}

func (b *Browser) newQuestion(asked Question, answer func(Answer)) question {
	b.lastQuestion++
	asked.ID = b.lastQuestion
	return question{&asked, answer}
}

func (t *tab) ask(asked Question, answer func(Answer)) {
	asked.Text = fmt.Sprintf("%.*s", maxMessage, asked.Text)
	t.questions = append(t.questions, t.page.browser.newQuestion(asked, answer))
}

// offer opens a list or picker. They cover the window, so only the page that the person is using may.
func (t *tab) offer(asked Question, answer func(Answer)) {
	p := t.page
	if p.driver != nil && p.driver == p.browser.lastUsed && t == p.top() {
		p.offer = p.browser.newQuestion(asked, answer)
		p.tellLocked(func(frame *Frame) { frame.Offer = p.offer.Question })
	}
}

// Answer answers a question or an offer, unless the page has moved on.
func (v *View) Answer(answer Answer) {
	v.use(func(t *tab) {
		if offer := v.page.offer; offer.Question != nil && offer.ID == answer.ID {
			v.page.offer = question{}
			offer.answer(answer)
		} else if len(t.questions) > 0 && t.questions[0].ID == answer.ID {
			t.questions[0].answer(answer)
			t.questions = t.questions[1:]
		}
	})
}

func (t *tab) dismissQuestions() {
	for _, q := range t.questions {
		q.answer(Answer{})
	}
	t.questions = nil
}

func (s *session) dialogOpened(event page.EventJavascriptDialogOpening) {
	s.tab.ask(Question{Kind: QuestionKind(event.Type), From: Site(event.URL), Text: event.Message, Value: event.DefaultPrompt}, func(answer Answer) {
		send(s, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: answer.Accept, PromptText: answer.Text})
	})
}

func (s *session) dialogClosed(page.EventJavascriptDialogClosed) {
	s.tab.questions = slices.DeleteFunc(s.tab.questions, func(q question) bool { return q.Kind != AskLogin })
}

func (s *session) loginRequired(event fetch.EventAuthRequired) {
	s.tab.ask(Question{Kind: AskLogin, From: event.AuthChallenge.Origin, Text: event.AuthChallenge.Realm}, func(answer Answer) {
		response := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
		if answer.Accept {
			response = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: answer.Text, Password: answer.Password}
		}
		send(s, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: event.RequestID, AuthChallengeResponse: response})
	})
}

func (s *session) fileChooserOpened(event page.EventFileChooserOpened) {
	kind := AskFile
	if event.Mode == page.FileChooserOpenedModeSelectMultiple {
		kind = AskFiles
	}
	s.tab.offer(Question{Kind: kind, From: Site(s.tab.address)}, func(answer Answer) {
		try(s, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: answer.Files, BackendNodeID: event.BackendNodeID}, func(_ cdp.Empty, err error) {
			if err != nil {
				s.tab.page.tellLocked(func(frame *Frame) { frame.Notice = "The page did not take the file: " + err.Error() })
			}
		})
	})
}

// report is what helper.js says.
type report struct {
	Cursor   *string   `json:"cursor"`
	Title    *string   `json:"title"`
	Password *bool     `json:"password"`
	Refused  string    `json:"refused"`
	Offer    *Question `json:"offer"`
	// FromPointer makes the offer's position count from the pointer, since a frame does not know its own.
	FromPointer bool `json:"fromPointer"`
}

func (s *session) helperReported(event runtime.EventBindingCalled) {
	t := s.tab
	var said report
	switch err := jsonv2.Unmarshal([]byte(event.Payload), &said, chromedp.DefaultUnmarshalOptions); {
	case err != nil:
	case said.Cursor != nil:
		t.cursor = *said.Cursor
	case said.Title != nil:
		t.title = fmt.Sprintf("%.*s", maxTitle, *said.Title)
	case said.Password != nil:
		t.password = *said.Password
	case said.Refused != "":
		t.tellRefused(said.Refused)
	case said.Offer != nil:
		if said.FromPointer {
			said.Offer.X, said.Offer.Y = said.Offer.X+t.pointer.X, said.Offer.Y+t.pointer.Y
		}
		t.offer(*said.Offer, func(answer Answer) {
			evaluate(s, event.ExecutionContextID, fmt.Sprintf("answer(%d, %s)", answer.Option, quoted(answer.Text)), func(string) {})
		})
	}
}
