package notify

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"berth/shell"
)

// Notifier shows a tray balloon, which Windows turns into a toast and which reports a click.
type Notifier struct{}

// balloon takes its text from the environment, so none of it is ever parsed as PowerShell. It stays
// until the toast goes, which the person's accessibility settings can put off for five minutes.
const balloon = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$icon = New-Object System.Windows.Forms.NotifyIcon -Property @{Icon = [System.Drawing.SystemIcons]::Information; Text = 'Berth'; Visible = $true}
Register-ObjectEvent $icon BalloonTipClicked -SourceIdentifier clicked
Register-ObjectEvent $icon BalloonTipClosed -SourceIdentifier closed
$icon.ShowBalloonTip(10000, $env:BERTH_TITLE, $env:BERTH_BODY + ' ', 'None')
for ($i = 0; $i -lt 3000 -and -not (Get-Event); $i++) { [System.Windows.Forms.Application]::DoEvents(); Start-Sleep -Milliseconds 100 }
$icon.Dispose()
if (@(Get-Event).SourceIdentifier -contains 'clicked') { exit 0 } else { exit 1 }`

// Send shows a notification.
func (*Notifier) Send(_ shell.Env, notification Notification) error {
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 6*time.Minute)
	script := exec.CommandContext(ctx, filepath.Join(system, `WindowsPowerShell\v1.0\powershell.exe`), "-NoProfile", "-NonInteractive", "-Command", balloon)
	script.Env = append(os.Environ(), "BERTH_TITLE="+plain(notification.Title), "BERTH_BODY="+plain(notification.Body))
	script.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if err := script.Start(); err != nil {
		cancel()
		return err
	}
	go func() {
		defer cancel()
		if script.Wait() == nil && notification.Clicked != nil {
			notification.Clicked()
		}
	}()
	return nil
}
