package mail

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/textproto"
	"path/filepath"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"berth/config"
	"berth/secret/keyring"
)

const (
	serverPatience = 20 * time.Second
	// uploadPatience lets the largest message through a slow line.
	uploadPatience = 10 * time.Minute
)

// ErrUncertain marks a failure after which the server may or may not have the message.
var ErrUncertain = errors.New("the server did not say whether it took the message")

// Account is an SMTP account and its password.
type Account struct {
	config.Mail
	Password string
	// Roots, if set, replaces the system's certificate authorities.
	Roots *x509.CertPool
}

// PasswordName is the keyring's name for an account's password. It includes the server, so that a
// changed setting never sends the password to another one.
func PasswordName(settings config.Mail, stateDir string) string {
	home := sha256.Sum256([]byte(filepath.Clean(stateDir)))
	return fmt.Sprintf("mail/%s/%s/%x", strings.ToLower(settings.Host), settings.User, home[:8])
}

// OpenAccount fetches the password of the account in the settings, if that has a user.
func OpenAccount(settings config.Mail, stateDir string) (account Account, err error) {
	if account.Mail = settings; settings.User == "" {
		return account, nil
	}
	if account.Password, err = keyring.Get(PasswordName(settings, stateDir)); errors.Is(err, keyring.ErrNotFound) {
		err = fmt.Errorf("there is no password for %s at %s; enter it in Settings, under Mail", settings.User, settings.Host)
	}
	return account, err
}

// connect logs in, over TLS or not at all. The connection lasts until ctx ends.
func (a Account) connect(ctx context.Context) (*smtp.Client, error) {
	options := []gomail.Option{
		gomail.WithTimeout(serverPatience), gomail.WithHELO("localhost"), gomail.WithTLSPolicy(gomail.TLSMandatory),
		gomail.WithTLSConfig(&tls.Config{ServerName: a.Host, RootCAs: a.Roots, MinVersion: tls.VersionTLS12}),
	}
	port := cmp.Or(a.Port, gomail.DefaultPortTLS)
	if a.Security == config.MailTLS {
		options, port = append(options, gomail.WithSSL()), cmp.Or(a.Port, gomail.DefaultPortSSL)
	}
	if a.User != "" {
		// Servers offer other mechanisms that they then refuse for most of their users.
		options = append(options, gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin), gomail.WithUsername(a.User), gomail.WithPassword(a.Password))
	}
	client, err := gomail.NewClient(a.Host, append(options, gomail.WithPort(port))...)
	var server *smtp.Client
	if err == nil {
		server, err = client.DialToSMTPClientWithContext(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s, port %d (%w); check the account in Settings, under Mail", a.Host, port, err)
	}
	context.AfterFunc(ctx, func() { _ = server.Text.Close() })
	return server, nil
}

// Check logs in and sends nothing.
func (a Account) Check(ctx context.Context) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	server, err := a.connect(ctx)
	if err == nil {
		_ = server.Quit() // The login is what was asked about.
	}
	return err
}

// Send gives the server the message's very bytes, for all of its recipients or for none.
func (a Account) Send(ctx context.Context, m *Message) error {
	if len(m.from) == 0 {
		return errors.New("the email has no sender; fill in From")
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	if err := cmp.Or(server.UpdateDeadline(uploadPatience), server.Mail(bare(m.from[0]))); err != nil {
		return fmt.Errorf("%s refused the sender %s: %w", a.Host, m.from[0].Address, err)
	}
	told := map[string]bool{}
	for _, to := range m.recipients() {
		if told[to.Address] {
			continue
		}
		if err := server.Rcpt(bare(to)); err != nil {
			return fmt.Errorf("%s refused the recipient %s: %w", a.Host, to.Address, err)
		}
		told[to.Address] = true
	}
	body, err := server.Data()
	if err == nil {
		_, err = body.Write(m.Raw)
	}
	if err == nil {
		if err = body.Close(); err == nil {
			_ = server.UpdateDeadline(time.Second) // The message is sent, whatever becomes of the farewell.
			_ = server.Quit()
			return nil
		} else if _, refused := errors.AsType[*textproto.Error](err); !refused {
			return fmt.Errorf("%w (%w)", ErrUncertain, err)
		}
	}
	return fmt.Errorf("%s did not take the message: %w", a.Host, err)
}
