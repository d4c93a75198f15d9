package mail

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	netmail "net/mail"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/k3a/html2text"
	gomail "github.com/wneessen/go-mail"
	"golang.org/x/net/idna"

	"berth/document/textfile"
)

// File is an attachment.
type File struct {
	Name string
	// Origin is where it was copied from.
	Origin string
	Data   []byte
}

// Message is an email, frozen.
type Message struct {
	// ID is the Message-ID, in its angle brackets.
	ID string
	// Raw is what the server gets. It has no Bcc header.
	Raw []byte

	from, replyTo, to, cc, bcc []*netmail.Address
	subject, inReplyTo, text   string
	// otherSignature is the HTML part's, if it does not say what the plain one in text does.
	otherSignature string
	// attachments describes each one, and remote lists what its reader will fetch.
	attachments, remote []string
	embeds              int
}

// Compose builds the message of a draft that Apply has checked. It may lack a sender, which a mail
// program fills in.
func Compose(draft Draft, files []File) (*Message, error) {
	m := &Message{subject: draft.Subject}
	var problems []error
	addresses := func(name, list string) []*netmail.Address {
		parsed, err := parseAddresses(list)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s %q is not a list of addresses such as ada@example.com, Bo <bo@example.com> (%w)", name, list, err))
		}
		return parsed
	}
	identifiers := func(name, list string) string {
		ids, err := parseMessageIDs(list)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", name, err))
		}
		return ids
	}
	m.from, m.replyTo = addresses("From", draft.From), addresses("Reply-To", draft.ReplyTo)
	m.to, m.cc, m.bcc = addresses("To", draft.To), addresses("Cc", draft.Cc), addresses("Bcc", draft.Bcc)
	m.inReplyTo = identifiers("In-Reply-To", draft.InReplyTo)
	references := identifiers("References", draft.References)
	switch {
	case len(problems) > 0:
		return nil, errors.Join(problems...)
	case len(m.from) > 1:
		return nil, errors.New("an email is from one address")
	case len(m.recipients()) == 0:
		return nil, errors.New("the email has no recipient; fill in To, Cc or Bcc")
	}

	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	for header, list := range map[gomail.AddrHeader][]*netmail.Address{gomail.HeaderFrom: m.from, gomail.HeaderReplyTo: m.replyTo, gomail.HeaderTo: m.to, gomail.HeaderCc: m.cc} {
		if len(list) > 0 {
			msg.SetAddrHeaderFromMailAddress(header, list...)
		}
	}
	domain := "berth.invalid" // The library's own choice would give away the machine's name.
	if len(m.from) > 0 {
		domain = m.from[0].Address[strings.LastIndex(m.from[0].Address, "@")+1:]
	}
	msg.SetMessageIDWithValue(uuid.NewString() + "@" + domain)
	m.ID = msg.GetMessageID()
	msg.Subject(literalSubject(draft.Subject))
	for header, ids := range map[gomail.Header]string{gomail.HeaderInReplyTo: m.inReplyTo, gomail.HeaderReferences: cmp.Or(references, m.inReplyTo)} {
		if ids != "" {
			msg.SetGenHeader(header, ids)
		}
	}

	m.text = strings.TrimSpace(plainText(draft.BodyHTML) + "\n\n" + SignatureText(draft))
	markup, err := m.embedImages(msg, HTML(draft))
	if err != nil {
		return nil, err
	}
	if signed := plainText(draft.SignatureHTML); !slices.Equal(strings.Fields(signed), strings.Fields(SignatureText(draft))) {
		m.otherSignature = signed
	}
	m.remote = remoteParts(markup)
	msg.SetBodyString(gomail.TypeTextPlain, m.text+"\n")
	msg.AddAlternativeString(gomail.TypeTextHTML, markup)
	for _, file := range files {
		msg.AttachReadSeeker(OneLine(file.Name), bytes.NewReader(file.Data), attachedType(file.Name))
		m.attachments = append(m.attachments, fmt.Sprintf("%s (%s), from %s", OneLine(file.Name), textfile.Size(int64(len(file.Data))), OneLine(file.Origin)))
	}
	var raw bytes.Buffer
	_, err = msg.WriteTo(&raw)
	m.Raw = raw.Bytes()
	return m, err
}

// attachedType sends an attached email as plain bytes, since a message part may not be in base64.
func attachedType(name string) gomail.FileOption {
	if strings.HasSuffix(strings.ToLower(name), ".eml") {
		return gomail.WithFileContentType(gomail.TypeAppOctetStream)
	}
	return nil
}

// SignatureText returns a draft's signature as plain text.
func SignatureText(draft Draft) string {
	return cmp.Or(textfile.Normal(draft.SignatureText), plainText(draft.SignatureHTML))
}

func plainText(markup string) string {
	text := html2text.HTML2TextWithOptions(markup, html2text.WithUnixLineBreaks(), html2text.WithLinksInnerText(), html2text.WithListSupport())
	return strings.TrimSpace(strings.ReplaceAll(text, "\n ", "\n"))
}

func parseAddresses(list string) ([]*netmail.Address, error) {
	if list = strings.Trim(list, " \t,;"); list == "" {
		return nil, nil
	}
	parsed, err := netmail.ParseAddressList(list)
	if err != nil { // Outlook separates them with semicolons.
		if parsed, _ = netmail.ParseAddressList(strings.ReplaceAll(list, ";", ",")); parsed == nil {
			return nil, err
		}
	}
	for _, address := range parsed {
		at := strings.LastIndex(address.Address, "@") + 1
		domain, err := idna.ToASCII(address.Address[at:])
		if err != nil {
			return nil, err
		}
		// A name can arrive as encoded words, which hide line breaks.
		address.Name, address.Address = OneLine(address.Name), address.Address[:at]+domain
		if longestWord(address.String()) > maxWord {
			return nil, errors.New("one is too long")
		}
	}
	return parsed, nil
}

// maxWord keeps a header's line within the 998 bytes that servers take.
const maxWord = 900

func longestWord(text string) (longest int) {
	for word := range strings.SplitSeq(text, " ") {
		longest = max(longest, len(word))
	}
	return longest
}

func parseMessageIDs(list string) (string, error) {
	ids := strings.Fields(strings.NewReplacer("<", " ", ">", " ", ",", " ").Replace(list))
	valid := regexp.MustCompile(`^[!-~]+@[!-~]+$`)
	for i, id := range ids {
		if !valid.MatchString(id) || len(id) > maxWord {
			return "", fmt.Errorf("%q is not a Message-ID such as <abc@example.com>", id)
		}
		ids[i] = "<" + id + ">"
	}
	return strings.Join(ids, " "), nil
}

// literalSubject encodes the subjects that the library would leave as they are, although they
// cannot be folded or would be decoded into something that the person never saw.
func literalSubject(subject string) string {
	if !strings.Contains(subject, "=?") && longestWord(subject) <= maxWord {
		return subject
	}
	var words []string
	for runes := range slices.Chunk([]rune(subject), 11) {
		words = append(words, "=?UTF-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(runes)))+"?=")
	}
	return strings.Join(words, " ")
}

func (m *Message) recipients() []*netmail.Address { return slices.Concat(m.to, m.cc, m.bcc) }

// Review is what the person reads before they send: one line for every recipient, attachment and
// remote image, and then the text.
func (m *Message) Review() string {
	const mostShown = 8000
	var lines strings.Builder
	add := func(label string, values ...string) {
		for _, value := range values {
			fmt.Fprintf(&lines, "%s %s\n", label, value)
		}
	}
	for i, list := range [][]*netmail.Address{m.from, m.to, m.cc, m.bcc, m.replyTo} {
		for _, address := range list {
			// The address leads, since a name can be made to look like one.
			shown := address.Address
			if address.Name != "" {
				shown += " (" + address.Name + ")"
			}
			add([]string{"From", "To", "Cc", "Bcc", "Reply-To"}[i], shown)
		}
	}
	add("Subject", m.subject)
	add("Attached", m.attachments...)
	if m.embeds > 0 {
		add("Images", fmt.Sprintf("%d in the text", m.embeds))
	}
	add("Loads", m.remote...)
	addText := func(heading, text string) {
		shown := fmt.Sprintf("%.*s", mostShown, text)
		if lines.WriteString(heading + shown); shown != text {
			lines.WriteString("\n… The side panel has the rest.")
		}
	}
	if addText("\n", m.text); m.otherSignature != "" {
		addText("\n\nReaders of HTML see this signature instead:\n", m.otherSignature)
	}
	return lines.String()
}
