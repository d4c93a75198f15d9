package browser

import (
	"fmt"
	"image"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"berth/shell"
	"berth/term"
)

func TestPictureFollowsSizeScaleAndTheme(t *testing.T) {
	s := serve(t, "/", `<title>T</title><style>@media (prefers-color-scheme: dark) { html { background: #102030 } }</style>
		<div style="background:#ff0000"></div><div style="height:3000px;background:linear-gradient(#00f,#0f0)"></div>
		<script>onclick = e => say([innerWidth, innerHeight, devicePixelRatio, e.clientX, e.clientY]); onscroll = () => say("at " + scrollY)</script>`)
	w := open(t, shared, s.URL)
	w.sees(199, 39, 0xff0000)
	same(t, "size", w.picture.Bounds().Size(), image.Pt(400, 320))

	w.Fit(Viewport{Width: 1000, Height: 700, Scale: 2, Dark: true})
	w.until("a dense picture", func() bool { return w.colourAt(399, 79) == 0xff0000 && w.colourAt(400, 79) == 0x102030 })
	same(t, "size", w.picture.Bounds().Size(), image.Pt(1000, 700))
	w.press(term.LeftButton, 450, 300)
	w.hears(s, "500,350,2,450,300")
	w.Pointer(Pointer{Action: term.MouseWheel, X: 50, Y: 50, Down: 120})
	w.hears(s, "at 120")
}

func TestOnlyAWatchedPageThatChangesStreams(t *testing.T) {
	s := serve(t, "/", `<title>T</title><div id=box></div><script>
		let n = 0, moving;
		onclick = () => moving = !moving;
		setInterval(() => { box.style.background = moving ? "hsl(" + n++ * 20 + " 90% 50%)" : "#123456"; if (document.hidden) say("runs hidden") }, 20)</script>`)
	w := open(t, shared, s.URL)
	w.sees(5, 5, 0x123456)
	w.click(0)
	w.until("JPEG in motion", func() bool { return w.format == "jpeg" })
	w.click(0)
	w.until("an exact picture at rest", func() bool { return w.format == "png" && w.colourAt(5, 5) == 0x123456 })
	count, since := w.pictures, time.Now()
	w.until("no more pictures", func() bool {
		if w.pictures != count {
			count, since = w.pictures, time.Now()
		}
		return time.Since(since) > 3*restPause
	})

	w.click(0)
	w.Close()
	w.hears(s, "runs hidden")
	heard := len(s.all())
	w.until("it runs on", func() bool { return len(s.all()) > heard+3 })
	shared.locked(func() { same(t, "pictures while hidden", w.page.top().screen.run, 0) })
	again := watch(t, w.page)
	again.until("pictures again", func() bool { return again.pictures > 2 })
}

func TestTypingAndClipboard(t *testing.T) {
	s := serve(t, "/", `<title>T</title><input id=a onpaste="say('paste')"><input type=password id=b>
		<button onclick="navigator.clipboard.writeText('by button')">copy</button><a href="#x">link</a>
		<script>onkeydown = e => { if (e.key == "Enter") say(a.value + "|" + b.value) }</script>`)
	w := open(t, shared, s.URL)
	w.shows("T")
	w.click(0)
	w.typeText("Hi, thére!x")
	w.Key(term.Key{Code: term.KeyBackspace})
	w.Key(term.Key{Text: "日本"})
	w.Paste(`"</script> ✓`)
	w.Key(term.Key{Code: term.KeyTab})
	w.Paste("secret")
	w.Key(term.Key{Code: term.KeyEnter})
	w.hears(s, "paste", `Hi, thére!日本"</script> ✓|secret`)
	w.until("a password field", func() bool { return w.status.Password })
	same(t, "copied so far", w.copied, "")

	w.click(0)
	w.Do(SelectAll)
	w.Do(Cut)
	w.until("the cut text", func() bool { return w.copied == `Hi, thére!日本"</script> ✓` && !w.status.Password })
	for range 2 {
		w.copied = ""
		w.click(2)
		w.until("the button's text", func() bool { return w.copied == "by button" })
	}
	w.Pointer(Pointer{Action: term.MouseMove, X: 5, Y: 130})
	w.until("a hand", func() bool { return w.status.Cursor == "pointer" })
	w.press(term.RightButton, 5, 130)
	same(t, "link", w.offered(AskMenu).Text, s.URL+"/#x")
}

func TestWorkersRun(t *testing.T) {
	s := serve(t, "/", `<script>
		const code = text => URL.createObjectURL(new Blob([text], {type: "text/javascript"}));
		const inner = "new Worker(" + JSON.stringify(code("postMessage('nested worker')")) + ").onmessage = e => postMessage(e.data)";
		new Worker(code(inner)).onmessage = e => say(e.data);
		CSS.paintWorklet.addModule(code("")).then(() => say("worklet"))</script>`)
	open(t, shared, s.URL).hears(s, "nested worker", "worklet")
}

func TestListsAndPickers(t *testing.T) {
	const list = `<select onchange="say(location.pathname + this.value)"><option>a<optgroup label=G><option disabled>b<option>c</optgroup></select>`
	s := serve(t, "/framed", list+`<script>onmousemove = () => say("over the frame")</script>`)
	s.page("/", `<title>T</title>`+list+`<input type=date onchange="say(this.value)"><input type=color onchange="say(this.value)">
		<input type=file onchange="this.files[0].text().then(say)">
		<iframe style="border:0" src="`+strings.Replace(s.URL, "127.0.0.1", "localhost", 1)+`/framed"></iframe>
		<div ondragenter="return false" ondragover="return false" ondrop="say('dropped ' + event.dataTransfer.files[0].name); return false"></div>`)
	w := open(t, shared, s.URL)
	w.Fit(Viewport{Width: 800, Height: 640, Scale: 2})
	w.shows("T")
	w.click(0)
	offer := w.offered(AskOption)
	same(t, "options", fmt.Sprint(offer.Options, offer.X, offer.Y), "[{a false false true} {G true false false} {b false true false} {c false false false}] 0 40")
	w.Answer(Answer{ID: offer.ID, Option: 3})
	w.hears(s, "/c")
	w.typeText(" ")
	w.Answer(Answer{ID: w.offered(AskOption).ID})
	w.hears(s, "/a")

	w.press(term.LeftButton, 190, 60)
	w.Answer(Answer{ID: w.offered(AskValue).ID, Text: "2031-02-03"})
	w.hears(s, "2031-02-03")
	w.click(2)
	w.Answer(Answer{ID: w.offered(AskValue).ID, Text: "#00ff80"})
	file := filepath.Join(t.TempDir(), "up.txt")
	write(t, file, "uploaded")
	w.click(3)
	w.Answer(Answer{ID: w.offered(AskFile).ID, Files: []string{file}})
	w.Drop(Drop{Files: []string{file}, X: 20, Y: 220})
	w.hears(s, "#00ff80", "uploaded", "dropped up.txt")

	w.until("the frame", func() bool {
		w.Pointer(Pointer{Action: term.MouseMove, X: 30, Y: 170})
		return slices.Contains(s.all(), "over the frame")
	})
	w.click(4)
	offer = w.offered(AskOption)
	same(t, "a frame's list", fmt.Sprint(offer.X, offer.Y), "0 200")
	w.Answer(Answer{ID: offer.ID, Option: 3})
	w.hears(s, "/framedc")
}

func TestDialogsLoginsAndPopUps(t *testing.T) {
	s := serve(t,
		"/", `<title>T</title><button onmousedown="alert('hello'); say([confirm('sure?'), prompt('name?', 'Ann')])"></button>
			<button onclick="window.open('/login', '', 'width=300,height=300')"></button><a href=/private target=_blank>x</a>
			<script>onmessage = e => say(e.data); onmousemove = e => say("over " + e.clientX)</script>`,
		"/login", `<title>Login</title><body style="background:#00ff00"><button onclick="opener.postMessage('signed in', '*'); window.close()"></button>`)
	s.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
		user, password, given := r.BasicAuth()
		if w.Header().Set("WWW-Authenticate", `Basic realm="Staging"`); !given {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, "<title>%s:%s</title>", user, password)
	})
	w := open(t, shared, s.URL)
	w.shows("T")
	w.click(0)
	same(t, "alert", w.asked(AskAlert).Text, "hello")
	w.Answer(Answer{ID: w.status.Question.ID, Accept: true})
	w.Answer(Answer{ID: w.asked(AskConfirm).ID})
	same(t, "prompt", w.asked(AskPrompt).Value, "Ann")
	w.Pointer(Pointer{Action: term.MouseMove, X: 300, Y: 300})
	w.Answer(Answer{ID: w.status.Question.ID, Accept: true, Text: "Bo"})
	w.Pointer(Pointer{Action: term.MouseMove, X: 301, Y: 300})
	w.hears(s, "false,Bo", "over 301")

	w.click(1)
	w.shows("Login")
	w.sees(399, 319, 0x00ff00)
	address, _ := w.page.Where()
	same(t, "the pane's own address", fmt.Sprint(address, " ", w.status.PopUp), s.URL+"/ true")
	w.click(0)
	w.hears(s, "signed in")
	w.shows("T")
	w.sees(399, 319, 0xffffff)

	w.click(2)
	w.Answer(Answer{ID: w.asked(AskLogin).ID, Accept: true, Text: "me", Password: "pw"})
	same(t, "the address of a pop-up that has loaded nothing", w.status.Address, blank)
	w.shows("me:pw")
	w.Do(Back)
	w.shows("T")
}

func TestNoUnseenDialogTakesThePagesInput(t *testing.T) {
	s := serve(t, "/", `<title>T</title><a href=berth-test://a>x</a><a href=/away>x</a><a href=berth-test://b target=_blank>x</a>
		<button onclick="navigator.credentials.get({publicKey: {challenge: new Uint8Array(32)}}).catch(() => {}); setTimeout(say, 700, 'asked')"></button>
		<button onclick="say('alive')"></button>`)
	s.Handle("/away", http.RedirectHandler("berth-test://c", http.StatusFound))
	w := open(t, shared, strings.Replace(s.URL, "127.0.0.1", "localhost", 1))
	w.shows("T")
	for row := range 3 {
		w.notice = ""
		w.click(row)
		w.until("a notice", func() bool { return strings.Contains(w.notice, "cannot open berth-test: links") && !w.status.PopUp })
	}
	w.click(3)
	w.hears(s, "asked")
	w.click(4)
	w.hears(s, "alive")
}

func TestHistoryAndAServerThatIsDown(t *testing.T) {
	s := serve(t, "/one", `<title>One</title><a href=/two>x</a>`, "/two", `<title>Two</title>`)
	s.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	w := open(t, shared, s.URL+"/one")
	w.shows("One")
	same(t, "back from the first page", w.status.CanBack, false)
	w.click(0)
	w.until("a way back", func() bool { return w.status.CanBack && w.status.Title == "Two" })
	w.Do(Back)
	w.until("a way forward", func() bool { return w.status.CanForward && w.status.Title == "One" })
	w.Do(Forward)
	w.shows("Two")

	// The browser's own page names the status.
	w.Go(s.URL + "/empty")
	w.shows("127.0.0.1")
	w.until("no problem", func() bool { return w.status.Problem.Kind == "" })

	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	place := listener.Addr().String()
	listener.Close()
	name := strings.Replace(place, "127.0.0.1", "app.localhost", 1)
	w.Go(name + "/two")
	w.until("the problem", func() bool { return w.status.Problem.Title == "Nothing is answering at "+name && !w.status.Loading })
	listener, err := net.Listen("tcp", place)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go http.Serve(listener, s.ServeMux) //nolint:errcheck // It ends with the listener.
	w.until("the page", func() bool { return w.status.Title == "Two" && w.status.Problem.Kind == "" })
}

func TestDownloadsOverwriteNothing(t *testing.T) {
	s := serve(t, "/", `<title>T</title><a href=/file target=_blank>x</a>`, "/pushy", `<iframe src=/endless></iframe>`)
	s.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/zip")
		_, _ = w.Write(make([]byte, 64<<10))
		<-r.Context().Done()
		s.add("cancelled")
	})
	s.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		_, _ = io.WriteString(w, "new")
	})
	dir := shared.options.Downloads
	defer os.RemoveAll(dir)
	write(t, filepath.Join(dir, "report.csv"), "old")
	w := open(t, shared, s.URL)
	w.shows("T")
	w.click(0)
	w.until("the notice", func() bool { return w.notice != "" })
	same(t, "notice", w.notice, "Saved "+filepath.Join(dir, "report (2).csv"))
	for name, want := range map[string]string{"report.csv": "old", "report (2).csv": "new"} {
		got, _ := os.ReadFile(filepath.Join(dir, name))
		same(t, name, string(got), want)
	}
	defer s.CloseClientConnections()
	open(t, shared, s.URL+"/pushy").hears(s, "cancelled")
}

func TestALocalPageIsLiveAndKeptToItsProject(t *testing.T) {
	s, top := serve(t), t.TempDir()
	for _, name := range []string{"outside.js", "project/.git/HEAD", "project/.hidden/a.js", "project/lib/ok.js", "project/docs/data.txt"} {
		write(t, filepath.Join(top, name), "say('ran "+name+"')")
	}
	dir := filepath.Join(top, "project", "docs")
	if err := os.Symlink(filepath.Join(top, "outside.js"), filepath.Join(dir, "link.js")); err != nil {
		t.Skip(err)
	}
	write(t, filepath.Join(dir, "other.html"), "private")
	write(t, filepath.Join(dir, "a.css"), "html{background:#ff0000}")
	page := s.prelude() + `<link rel=stylesheet href=a.css><script src=../lib/ok.js></script><script src=../../outside.js></script>
		<script src=link.js></script><script src=../.hidden/a.js></script><script src=data.txt></script>
		<iframe src=other.html onload="say('frame ' + this.contentDocument)"></iframe>
		<script>fetch("other.html").then(() => say("fetched"), () => say("no fetch"));
		new Worker("data:,try { importScripts('` + FileAddress(top) + `/outside.js') } catch (e) { postMessage(e.name) }").onmessage = e => say(e.data)</script>`
	file := filepath.Join(dir, "my page#1.html")
	write(t, file, "<title>One</title>"+page)
	w := open(t, shared, file)
	w.shows("One")
	w.hears(s, "ran project/lib/ok.js", "no fetch", "frame null", "NetworkError")
	same(t, "all that was heard", len(s.all()), 4)

	write(t, filepath.Join(dir, "a.css"), "html{background:#0000ff}")
	w.sees(390, 300, 0x0000ff)
	write(t, file+".new", "<title>Two</title>")
	same(t, "replacing", os.Rename(file+".new", file), nil)
	w.shows("Two")
	same(t, "removing", os.Remove(file), nil)
	w.until("the problem", func() bool { return w.status.Problem.Kind == Unreachable })
	write(t, file, "<title>Three</title>")
	w.shows("Three")
}

func TestAnInertPreviewAsksForNothing(t *testing.T) {
	s, dir := serve(t), t.TempDir()
	write(t, filepath.Join(dir, "a.css"), "html{background:#ff0000}")
	beacon := s.URL + "/say?&"
	noisy := s.prelude() + fmt.Sprintf(`<meta http-equiv=refresh content="0;url=%[1]srefresh"><link rel=prefetch href="%[1]sprefetch">
		<a href="%[1]slink">x</a><img src="%[1]simg"><iframe src="%[1]sframe"></iframe><script>say("script")</script>`, beacon)
	w := open(t, shared, "")
	w.page.Preview(Preview{Path: filepath.Join(dir, "draft.html"), HTML: noisy + `<link rel=stylesheet href=a.css>`, Inert: true})
	w.sees(390, 300, 0xff0000)
	w.click(0)
	w.page.Preview(Preview{Path: filepath.Join(dir, "draft.html"), HTML: noisy + `<body style="background:#00ff00">`, Inert: true})
	w.sees(390, 300, 0x00ff00)
	w.page.Preview(Preview{HTML: s.prelude() + `<script>say("alive")</script>`})
	w.hears(s, "alive")
	same(t, "heard", fmt.Sprint(s.all()), "[alive]")
}

func TestACrashedBrowserComesBackWithItsCookies(t *testing.T) {
	s := serve(t, "/", `<div style="background:#ff0000"></div><script>say("cookie " + document.cookie); document.cookie = "a=1; max-age=999"</script>`)
	home := t.TempDir()
	b, network := newBrowser(home)
	defer network.Close()
	defer b.Close()
	page := b.NewPage(s.URL, Owner{})
	view := page.Watch(func() {})
	b.locked(func() { same(t, "started before anybody looked", b.running != nil, false) })
	view.Close()
	page.Close()
	open(t, b, s.URL).hears(s, "cookie ")
	first := b.running.command.Process
	b.Close()
	same(t, "left running", first.Kill() == nil, false)

	b = New(b.options)
	defer b.Close()
	w := watch(t, b.NewPage("", Owner{}))
	w.Fit(Viewport{Width: 600, Height: 450, Scale: 1.5})
	w.page.Go(s.URL)
	w.hears(s, "cookie a=1")
	w.until("a picture at the browser's own scale", func() bool { return w.colourAt(299, 59) == 0xff0000 && w.colourAt(300, 60) == 0xffffff })
	same(t, "size", w.picture.Bounds().Size(), image.Pt(600, 450))
	crash := func() { b.locked(func() { same(t, "killing", b.running.command.Process.Kill(), nil) }) }
	crash()
	w.until("the page again", func() bool { return len(s.all()) == 3 })
	b.locked(func() { w.page.lostAt = time.Now() })
	crash()
	w.until("giving up", func() bool { return w.status.Problem.Kind == Stopped })
	w.Do(Reload)
	w.until("the page again", func() bool { return len(s.all()) == 4 })
	same(t, "asked of the network", fmt.Sprint(network.all()), "[]")
}

func TestAMissingBrowserIsExplained(t *testing.T) {
	b := New(Options{Program: func() (string, shell.Env) { return "no-such-browser", nil }, Profile: t.TempDir()})
	w := watch(t, b.NewPage("localhost:1", Owner{}))
	w.until("the problem", func() bool { return w.status.Problem.Kind == NoBrowser })
	if !strings.Contains(w.status.Problem.Advice, `browser.program is "no-such-browser"`) {
		t.Error(w.status.Problem)
	}
}

func TestAPageIsCurrentWheneverItIsShownAgain(t *testing.T) {
	s := serve(t, "/", `<title>T</title><body style="background:#000000"><script>
		let n = 0;
		onkeydown = () => document.body.style.background = "rgb(0,0," + ++n + ")";
		setInterval(() => document.hidden && say("hidden " + n), 20)</script>`)
	w := open(t, shared, s.URL)
	w.shows("T")
	for n := range uint32(9) {
		w.typeText("x")
		if w.Close(); n%3 == 2 {
			w.hears(s, fmt.Sprint("hidden ", n+1))
		}
		w = watch(t, w.page)
		w.Focus(n%2 == 0)
		w.sees(5, 5, n+1)
	}
}

func TestPicturesGoOnAfterAResizeDuringALoad(t *testing.T) {
	s := serve(t)
	s.HandleFunc("/{blue}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<body style="background:rgb(0,0,%s)">`, r.PathValue("blue"))
	})
	w := open(t, shared, s.URL+"/255")
	w.sees(5, 5, 255)
	for n := range 12 {
		w.Go(fmt.Sprint(s.URL, "/", n))
		size := usual
		// In some round the resizes end as the new page commits, which is when the browser refuses to stream.
		for ; size.Height < usual.Height+1+3*n; time.Sleep(time.Millisecond) {
			size.Height++
			w.Fit(size)
		}
		w.until("the page at its size", func() bool { return w.colourAt(5, 5) == uint32(n) && w.picture.Bounds().Dy() == size.Height })
	}
}
