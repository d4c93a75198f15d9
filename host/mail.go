package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"berth/document"
	"berth/document/mail"
	"berth/protocol"
	"berth/secret/keyring"
)

func (h *Host) prepareEmail(c *caller, revision int) (document.Package, error) {
	d, err := h.ownDocument(c)
	if err != nil {
		return document.Package{}, err
	}
	return d.Prepare(revision, h.settings.Current().Settings.Mail)
}

// reviewOf is all that the person is shown before a package goes.
func reviewOf(d *document.Document, outgoing *document.Package) protocol.EmailReview {
	review := protocol.EmailReview{Package: outgoing.ID, Verb: "Open in mail program", Text: "Open this email in your mail program, as no account is set up in Settings."}
	if server := outgoing.Account.Host; server != "" {
		review.Verb, review.Text = "Send", "Send this email through "+server+"."
	}
	if state, _ := d.State(); state.Delivery.Final() {
		review.Text += "\nAn earlier version of it went out on " + state.Delivery.At.Format("2 January at 15:04") + "."
	}
	review.Text += "\n\n" + outgoing.Message.Review()
	return review
}

// outgoingLocked returns an agent's package while that can be sent, or else the delivery it has had.
func (h *Host) outgoingLocked(c *caller, id document.PackageID) (*document.Document, *document.Package, *document.Delivery, error) {
	own, err := h.ownDocumentLocked(c)
	if err != nil {
		return nil, nil, nil, err
	}
	d := h.documents.open[own]
	if d == nil {
		return nil, nil, nil, errors.New("nothing was sent now: read the side panel, whose delivery says whether it was before, and prepare the email again")
	}
	outgoing, delivery, err := d.Outgoing(id)
	return d, outgoing, delivery, err
}

// maySendEmail takes a card whatever the agent says of the person's wishes.
func maySendEmail(h *Host, c *caller, id *document.PackageID) (ruling, error) {
	d, outgoing, _, err := h.outgoingLocked(c, *id)
	if outgoing == nil {
		return ruling{}, err
	}
	review := reviewOf(d, outgoing)
	return ruling{action: review.Text, verb: review.Verb, card: true}, nil
}

// settleMailCardsLocked takes back the cards of emails that have changed, or that the person has sent.
func (h *Host) settleMailCardsLocked() {
	for _, k := range h.openCardsLocked() {
		var id document.PackageID
		if args, sends := strings.CutPrefix(k.request, protocol.SendEmail.Name); !sends || json.Unmarshal([]byte(args), &id) != nil {
			continue
		}
		if _, outgoing, delivery, err := h.outgoingLocked(&k.asker, id); outgoing == nil && (err != nil || delivery.Status != document.Sending) {
			result, _ := json.Marshal(delivery)
			k.answered = true
			h.finishCardLocked(k, result, err)
			h.settleWindowsLocked()
		}
	}
}

func (h *Host) sendEmail(c *caller, id document.PackageID) (document.Delivery, error) {
	d, err := h.ownDocument(c)
	if err != nil {
		return document.Delivery{}, err
	}
	if c.approved {
		return h.deliverEmail(c, d, id)
	}
	switch _, delivery, err := d.Outgoing(id); {
	case err != nil:
		return document.Delivery{}, err
	case delivery != nil:
		return *delivery, nil
	}
	return document.Delivery{}, errors.New("nothing was sent: an email goes only when the person presses Send in the window")
}

func (h *Host) reviewEmail(_ *caller, d *document.Document, _ none) (protocol.EmailReview, error) {
	state, _ := d.State()
	outgoing, err := d.Prepare(state.Revision, h.settings.Current().Settings.Mail)
	if err != nil {
		return protocol.EmailReview{}, err
	}
	return reviewOf(d, &outgoing), nil
}

// deliverEmail is only ever reached by the person's press on a review of this package.
func (h *Host) deliverEmail(c *caller, d *document.Document, id document.PackageID) (document.Delivery, error) {
	return d.Send(id, func(outgoing *document.Package) (document.DeliveryStatus, error) {
		settings := h.settings.Current().Settings.Mail
		if settings != outgoing.Account {
			return document.Failed, errors.New("the mail settings have changed since it was prepared; prepare or review it again")
		} else if settings.Host == "" {
			return document.HandedOff, h.handOff(c, outgoing.Message)
		}
		account, err := mail.OpenAccount(settings, h.paths.State)
		if err != nil {
			return document.Failed, err
		}
		// It outlasts the window, but not the host.
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		go func() {
			select {
			case <-h.stopped:
				cancel()
			case <-ctx.Done():
			}
		}()
		return document.Sent, account.Send(ctx, outgoing.Message)
	})
}

func (h *Host) handOff(c *caller, message *mail.Message) error {
	return h.look(func() error {
		w := h.windowOfLocked(c)
		if w == nil {
			return errors.New("no window is open to start the mail program")
		} else if w.overSSH {
			return errors.New("the window is on another machine, whose mail program cannot be started from here; set up [mail] in this machine's config.toml")
		}
		w.put(func() { w.pending.Mail = new(message.Handoff()) })
		return nil
	})
}

func amendEmail(_ *Host, _ *caller, d *document.Document, u document.Update) (none, error) {
	if err := pinFiles(u.Files()); err != nil {
		return none{}, err
	}
	return none{}, d.Amend(u)
}

func (h *Host) showAttachment(c *caller, d *document.Document, id string) (none, error) {
	path, err := d.AttachmentPath(id)
	if err == nil {
		_, err = h.openFile(c, protocol.OpenFileArgs{Path: path})
	}
	return none{}, err
}

func (h *Host) setMailPassword(_ *caller, password string) (none, error) {
	settings := h.settings.Fresh().Mail
	if settings.Host == "" || settings.User == "" {
		return none{}, errors.New("fill in the server and the user name first; a password is kept for the two together")
	}
	name := mail.PasswordName(settings, h.paths.State)
	if password == "" {
		return none{}, keyring.Delete(name)
	}
	if err := keyring.Set(name, password); err != nil {
		return none{}, fmt.Errorf("the password was not saved: %w", err)
	}
	return none{}, nil
}

func (h *Host) checkMail(c *caller, _ none) (none, error) {
	settings := h.settings.Fresh().Mail
	if settings.Host == "" {
		return none{}, errors.New("fill in the server first")
	}
	account, err := mail.OpenAccount(settings, h.paths.State)
	if err != nil {
		return none{}, err
	}
	return none{}, account.Check(c.ctx)
}
