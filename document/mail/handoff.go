package mail

import (
	netmail "net/mail"
	"net/url"
	"strings"
)

// maxMailto is what every system passes to a mail program whole.
const maxMailto = 2000

// Handoff is a message for the person's own mail program. One field is set.
type Handoff struct {
	// Mailto is for plain text, since every mail program and web mail takes it.
	Mailto string `json:"mailto,omitempty"`
	// EML is a draft's file, for a message that a link cannot carry.
	EML []byte `json:"eml,omitempty"`
}

// Handoff returns the message as an unsent draft.
func (m *Message) Handoff() Handoff {
	if link := m.mailto(); len(link) <= maxMailto && len(m.attachments)+len(m.remote)+len(m.replyTo)+m.embeds == 0 {
		return Handoff{Mailto: link}
	}
	head := "X-Unsent: 1\r\n"
	if len(m.bcc) > 0 {
		head += "Bcc: " + join(m.bcc, ",\r\n ", (*netmail.Address).String) + "\r\n"
	}
	return Handoff{EML: append([]byte(head), m.Raw...)}
}

func (m *Message) mailto() string {
	escape := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	list := func(addresses []*netmail.Address) string {
		return join(addresses, ",", func(a *netmail.Address) string {
			return strings.ReplaceAll(escape(strings.Trim(bare(a), "<>")), "%40", "@")
		})
	}
	var fields []string
	for _, field := range [][2]string{
		{"cc", list(m.cc)}, {"bcc", list(m.bcc)}, {"subject", escape(m.subject)}, {"in-reply-to", escape(m.inReplyTo)},
		{"body", escape(strings.ReplaceAll(m.text, "\n", "\r\n"))},
	} {
		if field[1] != "" {
			fields = append(fields, field[0]+"="+field[1])
		}
	}
	return "mailto:" + list(m.to) + "?" + strings.Join(fields, "&")
}

// bare returns an address in angle brackets, without its name.
func bare(address *netmail.Address) string {
	return (&netmail.Address{Address: address.Address}).String()
}

func join(addresses []*netmail.Address, separator string, spell func(*netmail.Address) string) string {
	spelled := make([]string, len(addresses))
	for i, address := range addresses {
		spelled[i] = spell(address)
	}
	return strings.Join(spelled, separator)
}
