package native

import (
	"bytes"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Older programs paste only the bitmap, and newer ones prefer the PNG.
const copyImageScript = `$ErrorActionPreference = 'Stop'
Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$png = New-Object IO.MemoryStream
[Console]::OpenStandardInput().CopyTo($png)
$data = New-Object Windows.Forms.DataObject
$data.SetImage([Drawing.Image]::FromStream($png))
$data.SetData('PNG', $false, $png)
[Windows.Forms.Clipboard]::SetDataObject($data, $true)`

// CopyImage puts a PNG on the clipboard, which in Fyne takes only text. Any goroutine may call it.
func CopyImage(png []byte) error {
	command := exec.Command("powershell.exe", "-NoProfile", "-NonInteractive", "-STA", "-Command", copyImageScript)
	command.Stdin, command.SysProcAttr = bytes.NewReader(png), &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return command.Run()
}
