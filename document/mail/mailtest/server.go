// Package mailtest is an SMTP server on loopback, for tests.
package mailtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"berth/config"
)

// Password is what the server's one user logs in with.
const Password = "correct horse"

// Received is a message that the server has read.
type Received struct {
	From string
	To   []string
	Data []byte
}

// Server refuses the recipient nobody@, and hangs up without an answer after a message to silent@.
type Server struct {
	Settings config.Mail
	Roots    *x509.CertPool
	// Authority is its certificate, in PEM.
	Authority string

	mu       sync.Mutex
	received []Received
	logins   int
}

// Start runs a server until the test ends. With no security it offers no TLS.
func Start(t testing.TB, security config.MailSecurity) *Server {
	t.Helper()
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	listener, unbound := net.Listen("tcp4", "127.0.0.1:0")
	if err = errors.Join(err, unbound); err != nil {
		t.Fatal(err)
	}
	s := &Server{
		Settings: config.Mail{Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, Security: security, User: "ada@example.com"},
		Roots:    x509.NewCertPool(), Authority: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
	}
	s.Roots.AppendCertsFromPEM([]byte(s.Authority))
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) { return &session{server: s, conn: c}, nil }))
	server.AllowInsecureAuth, server.ErrorLog = true, log.New(io.Discard, "", 0)
	secure := &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	switch security {
	case config.MailTLS:
		listener = tls.NewListener(listener, secure)
	case config.MailStartTLS:
		server.TLSConfig = secure
	}
	go server.Serve(listener) //nolint:errcheck // It ends when it is closed.
	t.Cleanup(func() { _ = server.Close() })
	return s
}

// Received returns the messages so far.
func (s *Server) Received() []Received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

// Logins returns how many times the server has been given a password.
func (s *Server) Logins() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.logins
}

type session struct {
	server   *Server
	conn     *smtp.Conn
	loggedIn bool
	message  Received
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }
func (*session) Logout() error            { return nil }
func (s *session) Reset()                 { s.message = Received{} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		s.server.mu.Lock()
		defer s.server.mu.Unlock()
		s.server.logins++
		if s.loggedIn = user == s.server.Settings.User && password == Password; !s.loggedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	if s.message.From = from; !s.loggedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if strings.HasPrefix(to, "nobody@") {
		return &smtp.SMTPError{Code: 550, Message: "no such user"}
	}
	s.message.To = append(s.message.To, to)
	return nil
}

func (s *session) Data(data io.Reader) (err error) {
	if s.message.Data, err = io.ReadAll(data); err != nil {
		return err
	}
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	if s.server.received = append(s.server.received, s.message); strings.HasPrefix(s.message.To[0], "silent@") {
		return s.conn.Conn().Close()
	}
	return nil
}
