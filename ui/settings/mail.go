package settings

import (
	"errors"
	"strconv"
	"strings"

	"berth/config"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/link"
)

func (w *Window) mailPage() page {
	port := text(w, "The usual one", func(now config.Settings) string { return strings.TrimPrefix(strconv.Itoa(now.Mail.Port), "0") }, func(value string) error {
		number, err := strconv.Atoi("0" + strings.TrimSpace(value))
		if err != nil {
			return errors.New("a port is a number, such as 587 or 465")
		}
		return config.MailPortSetting.Save(w.owner.File, number)
	})
	security := choice(w, config.MailSecuritySetting, func(s config.MailSecurity) string { return strings.ToUpper(string(s)) },
		func() []config.MailSecurity { return []config.MailSecurity{config.MailStartTLS, config.MailTLS} })

	password, outcome := kit.NewSecretField("Kept in the keyring"), kit.NewParagraph("", kit.Face{})
	say := func(text string, err error) {
		if outcome.Text, outcome.Face.Tone = text, kit.Muted; err != nil {
			outcome.Text, outcome.Face.Tone = err.Error(), kit.Danger
		}
		outcome.Refresh()
		if relayout := w.pages[w.current].relayout; relayout != nil {
			relayout()
		}
		kit.Repaint(w.root)
	}
	check := func(_ protocol.None, err error) {
		if say("Logging in…", err); err == nil {
			link.Try(w.owner.Link(), protocol.CheckMail, protocol.None{}, func(_ protocol.None, err error) { say("The account works.", err) })
		}
	}
	save := func() {
		w.canvas().Unfocus() // A field saves when it loses the keyboard.
		value := strings.TrimRight(password.Value(), "\r\n")
		if value == "" {
			check(protocol.None{}, nil)
			return
		}
		link.Try(w.owner.Link(), protocol.SetMailPassword, value, func(none protocol.None, err error) {
			if check(none, err); err == nil {
				password.Set("")
			}
		})
	}
	forget := kit.NewButton("Forget the password", kit.Outlined, func() {
		link.Try(w.owner.Link(), protocol.SetMailPassword, "", func(_ protocol.None, err error) { say("The password is forgotten.", err) })
	})
	spacer, unchanging := kit.Spacer(), func(config.Settings) {}
	mail := form(kit.IconMail, "Mail",
		field{"Server", "Without one, an email opens in your mail program", plainText(w, "smtp.example.com", config.MailHostSetting)},
		field{"Port", "", port},
		field{"Security", "Nothing is sent without TLS", security},
		field{"From", "For a draft that names no sender", plainText(w, "Ada <ada@example.com>", config.MailFromSetting)},
		field{"User name", "", plainText(w, "", config.MailUserSetting)},
		field{"Password", "Many providers want an app password here", control{fixedWidth(controlWidth, password), unchanging}},
		field{control: control{kit.Column(10, kit.Line(8, spacer, spacer, forget, kit.NewButton("Save and test", kit.Primary, save)), outcome), unchanging}},
	)
	mail.key = func(key term.Key) bool {
		submits := kit.IsEnter(key) && w.canvas().Focused() == password
		if submits {
			save()
		}
		return submits
	}
	return mail
}
