package document

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/google/uuid"

	"berth/config"
	"berth/document/mail"
)

// PackageID identifies a Package.
type PackageID string

// Package is one revision of an email, frozen into the bytes that would be sent.
type Package struct {
	ID        PackageID     `json:"packageId"`
	Revision  int           `json:"revision"`
	SHA256    string        `json:"sha256"`
	MessageID string        `json:"messageId"`
	Message   *mail.Message `json:"-"`
	// Account is the settings that it was prepared, and so is reviewed, for.
	Account config.Mail `json:"-"`
}

// DeliveryStatus is what came of sending.
type DeliveryStatus string

// The statuses. A revision can go again only after Failed or HandedOff.
const (
	Sending DeliveryStatus = "sending"
	Sent    DeliveryStatus = "sent"
	Failed  DeliveryStatus = "failed"
	// Unknown is for a server that fell silent, or a host that stopped, while it had the message.
	Unknown DeliveryStatus = "unknown"
	// HandedOff is for a message that was opened in the person's mail program.
	HandedOff DeliveryStatus = "handed-off"
)

// Delivery is the latest attempt to send an email.
type Delivery struct {
	Package   PackageID      `json:"packageId"`
	Revision  int            `json:"revision"`
	MessageID string         `json:"messageId"`
	Status    DeliveryStatus `json:"status"`
	At        time.Time      `json:"at"`
	Error     string         `json:"error,omitempty"`
}

// Final reports whether the message has gone, or may have.
func (d *Delivery) Final() bool {
	return d != nil && d.Status != Failed && d.Status != HandedOff
}

// Prepare freezes a revision, from the account if it names no sender.
func (d *Document) Prepare(revision int, account config.Mail) (prepared Package, _ error) {
	err := d.change(func() (err error) {
		switch {
		case d.Kind != Email:
			return errors.New("only an email can be prepared and sent; this document is a file")
		case revision != d.Revision:
			return d.staleLocked(revision)
		case d.Delivery.Final() && d.Delivery.Revision == revision:
			return fmt.Errorf("revision %d has been sent already (status %s, Message-ID %s), and is never sent twice", revision, d.Delivery.Status, d.Delivery.MessageID)
		case d.prepared == nil || d.prepared.Account != account:
			if d.prepared, err = d.composeLocked(account); err != nil {
				return err
			}
		}
		prepared = *d.prepared
		return nil
	})
	return prepared, err
}

func (d *Document) composeLocked(account config.Mail) (*Package, error) {
	var files []mail.File
	for _, a := range d.Attachments {
		data, err := os.ReadFile(d.copyOf(a))
		if err != nil || digest(data) != a.SHA256 {
			return nil, fmt.Errorf("the copy of %s is damaged or gone; remove it and attach it again", a.Name)
		}
		files = append(files, mail.File{Name: a.Name, Origin: a.Origin, Data: data})
	}
	draft := d.Email
	if draft.From = cmp.Or(draft.From, account.From); draft.From == "" && strings.Contains(account.User, "@") {
		draft.From = account.User
	}
	message, err := mail.Compose(draft, files)
	if err != nil {
		return nil, err
	}
	return &Package{ID: PackageID(uuid.NewString()), Revision: d.Revision, SHA256: digest(message.Raw), MessageID: message.ID, Message: message, Account: account}, nil
}

// Outgoing returns a package that can be sent, or else the delivery that it has had.
func (d *Document) Outgoing(id PackageID) (*Package, *Delivery, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.outgoingLocked(id)
}

func (d *Document) outgoingLocked(id PackageID) (*Package, *Delivery, error) {
	switch {
	case d.Delivery.Final() && d.Delivery.Package == id:
		return nil, d.Delivery, nil
	case d.prepared == nil || d.prepared.ID != id:
		return nil, nil, fmt.Errorf("nothing was sent: the package is not of the draft as it is now, at revision %d; read it and prepare it again", d.Revision)
	}
	return d.prepared, nil, nil
}

// Send passes a package to deliver, which returns Sent or HandedOff, unless it has gone before.
// The caller has the person's word for it.
func (d *Document) Send(id PackageID, deliver func(*Package) (DeliveryStatus, error)) (Delivery, error) {
	var outgoing *Package
	var delivery *Delivery
	err := d.change(func() (err error) {
		if d.Delivery != nil && d.Delivery.Status == Sending && d.Delivery.Package != id {
			return errors.New("an earlier revision is still being sent")
		}
		if outgoing, delivery, err = d.outgoingLocked(id); outgoing == nil {
			return err
		}
		earlier := d.Delivery
		delivery = &Delivery{Package: id, Revision: outgoing.Revision, MessageID: outgoing.MessageID, Status: Sending, At: time.Now()}
		d.Delivery = delivery
		// Stored first, so that not even a crash lets it go twice.
		if err = d.storeLocked(); err != nil {
			d.Delivery = earlier
		}
		return err
	})
	if err != nil {
		return Delivery{}, err
	} else if outgoing == nil {
		return *delivery, nil
	}

	outcome := *delivery
	if outcome.Status, err = deliver(outgoing); err != nil {
		if outcome.Status, outcome.Error = Failed, err.Error(); errors.Is(err, mail.ErrUncertain) {
			outcome.Status = Unknown
		}
	}
	_ = d.change(func() error { // A failure is in SaveError.
		d.Delivery = &outcome
		return d.syncLocked()
	})
	return outcome, nil
}
