package chat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const maxQuestionRunes = 300

// pending is a request that the CLI knows by key.
type pending struct {
	Request
	key string
	// question is the request in one line.
	question string
	answer   func(Reply)
}

// ask puts a request to the person. A CLI with a Role is allowed nothing.
func (c *Conversation) ask(key string, request Request, answer func(Reply)) {
	if c.Role != "" && request.Kind != Questions {
		answer(Reply{Choice: Deny})
		return
	}
	c.lastID++
	request.ID = c.lastID
	question := request.Title
	if len(request.Questions) > 0 {
		question = request.Questions[0].Text
	} else if request.Kind == Permission {
		question += " " + request.Subject
	}
	question = firstWords(question, maxQuestionRunes)
	c.requests = append(c.requests, pending{request, key, question, answer})
	c.mirrorLines("? ", question)
	c.statusChanged()
}

func (c *Conversation) dropRequests(unwanted func(pending) bool) {
	c.requests = slices.DeleteFunc(c.requests, unwanted)
	c.statusChanged()
}

// Reply settles a request.
func (c *Conversation) Reply(reply Reply) (err error) {
	c.change(func() {
		i := slices.IndexFunc(c.requests, func(r pending) bool { return r.ID == reply.Request })
		if i < 0 {
			err = errors.New("the agent no longer waits for that answer")
			return
		}
		request := c.requests[i]
		if err = request.check(reply); err != nil {
			return
		}
		c.dropRequests(func(r pending) bool { return r.ID == request.ID })
		if reply.Text = strings.TrimSpace(reply.Text); reply.Choice == Deny && reply.Text != "" {
			c.add(Item{Kind: Prompt, Text: reply.Text})
		}
		request.answer(reply)
	})
	return err
}

func (r Request) check(reply Reply) error {
	switch {
	case reply.Choice == Deny:
		return nil
	case reply.Choice != Allow && (reply.Choice != AllowAlways || r.Always == ""):
		return fmt.Errorf("%.20q is not an answer to that request", reply.Choice)
	case len(reply.Answers) != len(r.Questions) || slices.ContainsFunc(reply.Answers, func(words []string) bool { return strings.Join(words, "") == "" }):
		return errors.New("each question needs an answer")
	}
	return nil
}

// askedQuestion is a Question as both CLIs write it.
type askedQuestion struct {
	ID, Header, Question string
	Options              []Option
	MultiSelect          bool
}

func questionsRequest(title string, asked []askedQuestion) Request {
	request := Request{Kind: Questions, Title: title + " asks"}
	for _, q := range asked {
		request.Questions = append(request.Questions, Question{Header: q.Header, Text: cmp.Or(q.Question, q.Header), Options: q.Options, Multiple: q.MultiSelect})
	}
	return request
}
