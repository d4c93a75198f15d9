package config

// Browser is the [browser] table.
type Browser struct {
	// Program is empty for automatic.
	Program string
}

// Mail is the [mail] table. The password is in the keyring.
type Mail struct {
	// Host is empty when no account is set up.
	Host string
	// Port is zero for the usual one of Security.
	Port       int
	Security   MailSecurity
	User, From string
}

// MailSecurity is how a connection to the mail server gets its TLS.
type MailSecurity string

// The ways. There is none without TLS.
const (
	MailStartTLS MailSecurity = "starttls"
	MailTLS      MailSecurity = "tls"
)

// Hosting is the [hosting] table.
type Hosting struct {
	Agents AgentHost
}

// AgentHost is what a terminal agent runs in.
type AgentHost string

// The hosts.
const (
	HostBerth AgentHost = "berth"
	HostTmux  AgentHost = "tmux"
	HostHerdr AgentHost = "herdr"
)

// The settings of the programs and servers that Berth works with.
var (
	AgentHostSetting = declare("hosting", "agents", HostBerth, oneOf(HostBerth, HostTmux, HostHerdr),
		"What new terminal agents run in.",
		func(s *Settings) *AgentHost { return &s.Hosting.Agents })

	BrowserSetting = declare("browser", "program", "", program,
		"Chrome, Edge, Chromium or Brave, for web panes. Empty finds one.",
		func(s *Settings) *string { return &s.Browser.Program })

	MailHostSetting = declare("mail", "host", "", name("a server's name"),
		"SMTP server that sends the side panel's email. Empty opens it in your mail program instead.",
		func(s *Settings) *string { return &s.Mail.Host })
	MailPortSetting = declare("mail", "port", 0, wholeNumber(0, 65535),
		"The server's port. 0 uses 587, or 465 with \"tls\".",
		func(s *Settings) *int { return &s.Mail.Port })
	MailSecuritySetting = declare("mail", "security", MailStartTLS, oneOf(MailStartTLS, MailTLS),
		"Whether the connection turns to TLS or starts with it. Nothing is sent without.",
		func(s *Settings) *MailSecurity { return &s.Mail.Security })
	MailUserSetting = declare("mail", "user", "", name("a user name"),
		"Your user name on the server. Its password is entered in Settings and kept in the keyring.",
		func(s *Settings) *string { return &s.Mail.User })
	MailFromSetting = declare("mail", "from", "", name("an address"),
		"Sender of a draft that names none.",
		func(s *Settings) *string { return &s.Mail.From })
)
