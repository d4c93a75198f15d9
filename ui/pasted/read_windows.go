package pasted

import (
	"context"
	"encoding/base64"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

const script = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$image = [Windows.Forms.Clipboard]::GetImage()
if ($image) {
	$png = New-Object IO.MemoryStream
	$image.Save($png, [Drawing.Imaging.ImageFormat]::Png)
	[Console]::Out.Write([Convert]::ToBase64String($png.ToArray()))
}`

func read(ctx context.Context) ([]byte, error) {
	command := exec.CommandContext(ctx, "powershell.exe", "-NoProfile", "-NonInteractive", "-STA", "-Command", script)
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	printed, err := command.Output()
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(string(printed))
}
