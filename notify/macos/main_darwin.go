// The program of Berth Notifier.app, inside Berth.app. It posts the notify.Posts on its input and prints
// the topic of each one that is clicked, until its input ends. macOS gives notifications only to a
// bundled app and sends a click to any one of that app's processes, so this is an app of its own.
package main

import (
	"encoding/json"
	"log"
	"os"
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"

	"berth/notify"
)

// The values of UNAuthorizationOptionAlert, and of UNNotificationPresentationOptionList and Banner.
const (
	mayAlert      = 1 << 2
	listAndBanner = 1<<3 | 1<<4
)

// AppKit must have the main thread.
func init() { runtime.LockOSThread() }

func main() {
	log.SetPrefix("notifier: ")
	for _, name := range []string{"AppKit", "UserNotifications"} {
		if _, err := purego.Dlopen("/System/Library/Frameworks/"+name+".framework/"+name, purego.RTLD_NOW|purego.RTLD_GLOBAL); err != nil {
			log.Fatal(err)
		}
	}
	delegate, err := objc.RegisterClass("BerthNotifierDelegate", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{
		{Cmd: objc.RegisterName("userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:"), Fn: clicked},
		{Cmd: objc.RegisterName("userNotificationCenter:willPresentNotification:withCompletionHandler:"), Fn: presentInFront},
	})
	if err != nil {
		log.Fatal(err)
	}
	app := send(class("NSApplication"), "sharedApplication")
	center := send(class("UNUserNotificationCenter"), "currentNotificationCenter")
	// The delegate must be set before the app has finished launching.
	send(center, "setDelegate:", send(objc.ID(delegate), "new"))
	go postAll(center)
	send(app, "run")
}

func postAll(center objc.ID) {
	runtime.LockOSThread() // An autorelease pool belongs to a thread.
	allowed := make(chan bool, 1)
	answered := objc.NewBlock(func(_ objc.Block, granted bool, _ objc.ID) { allowed <- granted })
	for input := json.NewDecoder(os.Stdin); ; {
		var post notify.Post
		if input.Decode(&post) != nil {
			os.Exit(0)
		}
		pool := send(class("NSAutoreleasePool"), "new")
		// Only the first request asks the person; later ones return what System Settings say now.
		if send(center, "requestAuthorizationWithOptions:completionHandler:", uint(mayAlert), answered); <-allowed {
			content := send(send(class("UNMutableNotificationContent"), "new"), "autorelease")
			send(content, "setTitle:", text(post.Title))
			send(content, "setBody:", text(post.Body))
			request := send(class("UNNotificationRequest"), "requestWithIdentifier:content:trigger:", text(post.Topic), content, objc.ID(0))
			send(center, "addNotificationRequest:withCompletionHandler:", request, objc.ID(0))
		} else {
			log.Print("notifications from Berth are not allowed in System Settings")
		}
		send(pool, "drain")
	}
}

// clicked hears only of clicks, since no category asks to hear of dismissals.
func clicked(_ objc.ID, _ objc.SEL, _, response objc.ID, done unsafe.Pointer) {
	topic := send(send(send(response, "notification"), "request"), "identifier")
	_ = json.NewEncoder(os.Stdout).Encode(objc.Send[string](topic, objc.RegisterName("UTF8String"))) // It fails only once the host is gone.
	complete(done)
}

// presentInFront is needed because a click makes this the front app, whose notifications macOS would hide.
func presentInFront(_ objc.ID, _ objc.SEL, _, _ objc.ID, done unsafe.Pointer) {
	complete(done, listAndBanner)
}

// complete calls one of the system's blocks, as laid out in Clang's block ABI. objc.Block can call only its own.
func complete(block unsafe.Pointer, args ...uintptr) {
	layout := (*struct{ class, flags, invoke uintptr })(block)
	purego.SyscallN(layout.invoke, append([]uintptr{uintptr(block)}, args...)...)
}

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }
func text(s string) objc.ID     { return send(class("NSString"), "stringWithUTF8String:", s) }

func send(to objc.ID, selector string, args ...any) objc.ID {
	return to.Send(objc.RegisterName(selector), args...)
}
