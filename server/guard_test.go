package server

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"stride/runtime/protocol"
	"stride/server/store"
)

const password = "three plain words"

func TestThePrintedLinkEndsWithAPassword(t *testing.T) {
	s := startSite(t)
	link := strings.TrimPrefix(s.server.StartURL(), s.base)
	second := newClient(t, s.base)
	second.expect(http.StatusForbidden, "GET", "/start?token=wrong", nil)
	second.get(link)
	s.expect(http.StatusBadRequest, "POST", "/account", fields("name", "A", "login", "Root", "password", "short"))
	s.post("/account", "name", "A", "login", "Root", "password", password)
	second.expect(http.StatusUnauthorized, "GET", "/", nil)
	second.expect(http.StatusForbidden, "GET", link, nil)

	s.stop()
	s.start()
	if contains(t, s.get("/"), "Views and spaces"); s.server.StartURL() != "" {
		t.Error("a link is still printed")
	}
	second.expect(http.StatusForbidden, "GET", "/start?token=", nil)
	if to := second.post("/sign-in", "login", " ROOT", "password", password, "next", "/people"); to != "/people" {
		t.Errorf("went to %s", to)
	}
	cookie := second.session().String()
	second.post("/sign-out")
	second.expect(http.StatusUnauthorized, "GET", "/", nil, "Cookie", cookie)

	s.stop()
	s.config.Recover = true
	s.start()
	link = strings.TrimPrefix(s.server.StartURL(), s.base)
	response, _ := second.try("GET", link, nil)
	second.post(response.Request.URL.Path, "password", "another "+password)
	s.expect(http.StatusUnauthorized, "GET", "/", nil)
	s.expect(http.StatusForbidden, "GET", link, nil)
}

func TestGuessingSlowsOneAccountAndNotTheRoom(t *testing.T) {
	s := startSite(t)
	s.post("/account", "name", "A", "login", "neighbour", "password", password)
	room := newClient(t, s.base)
	for guesses := 0; ; guesses++ {
		response, _ := room.try("POST", "/sign-in", fields("login", "victim", "password", "guess"))
		if response.StatusCode == http.StatusTooManyRequests {
			break
		} else if guesses > 30 {
			t.Fatal("guessing is never refused")
		}
	}
	room.post("/sign-in", "login", "neighbour", "password", password)

	join := match(t, `(/join/[\w-]+)`, s.get(s.post("/classes", "kind", "workshop", "name", "W", "time-zone", "UTC")))
	for guest := range 40 {
		newClient(t, s.base).expect(http.StatusNoContent, "POST", join, fields("nickname", fmt.Sprint(guest)), "X-Stride-Form", "1")
	}
	room.expect(http.StatusUnprocessableEntity, "POST", "/classes/2/members/1/remove", nil)
	newClient(t, s.base).expect(http.StatusUnprocessableEntity, "POST", join, fields("nickname", "7"))
	s.post("/classes/2/settings", "name", "W", "time-zone", "UTC")
	newClient(t, s.base).expect(http.StatusNotFound, "POST", join, fields("nickname", "late"))
}

func TestSigningInLeadsOnlyToThisSite(t *testing.T) {
	for next, want := range map[string]string{
		"/classes/1?x=1": "/classes/1?x=1", "": "/", "//elsewhere.example": "/", `/\elsewhere.example`: "/",
		"https://elsewhere.example": "/", "/\t/elsewhere.example": "/",
	} {
		if got := localAddress(next); got != want {
			t.Errorf("%q leads to %q", next, got)
		}
	}
}

func TestOtherOriginsAndHostsAreRefused(t *testing.T) {
	s := startSite(t)
	const stop = lessonURL + "/stop"
	s.expect(http.StatusNoContent, "POST", stop, nil, "Origin", s.base, "Sec-Fetch-Site", "same-origin")
	s.expect(http.StatusNoContent, "POST", stop, fields("csrf", match(t, `name="csrf" value="(\w+)"`, s.get("/"))), "X-CSRF-Token", "")
	s.expect(http.StatusForbidden, "POST", stop, nil, "Origin", "http://127.0.0.1:1")
	s.expect(http.StatusForbidden, "POST", stop, nil, "Origin", "null")
	s.expect(http.StatusForbidden, "POST", "/sign-in", nil, "Sec-Fetch-Site", "same-site")
	s.expect(http.StatusUnsupportedMediaType, "POST", stop, nil, "Content-Encoding", "gzip")

	const asset = "/static/book.css"
	s.expect(http.StatusOK, "GET", asset, nil, "Host", "localhost:8080")
	s.expect(http.StatusOK, "GET", asset, nil, "Host", "[::1]:8080")
	s.expect(http.StatusMisdirectedRequest, "GET", asset, nil, "Host", "localhost.example")
	s.expect(http.StatusMisdirectedRequest, "GET", "/", nil, "Host", "rebound.example", "X-Forwarded-Host", "localhost")
}

func TestHeadersBehindAProxy(t *testing.T) {
	s := startSite(t)
	s.stop()
	s.config.PublicURL = "https://stride.example/"
	s.start()
	response, _ := s.try("GET", strings.TrimPrefix(s.server.StartURL(), "https://stride.example"), nil, "Host", "stride.example", "X-Stride-Form", "1")
	contains(t, response.Header.Get("Set-Cookie"), "__Host-", "HttpOnly", "SameSite=Lax", "secure")
	guess := func(from string) int {
		response, _ := s.try("POST", "/sign-in", fields("login", "victim", "password", "guess"), "X-Forwarded-For", from)
		return response.StatusCode
	}
	eventually(t, "a refusal", func() bool { return guess("192.0.2.1") == http.StatusTooManyRequests })
	if guess("192.0.2.1, 192.0.2.2") != http.StatusForbidden {
		t.Error("a stranger's guesses lock out everybody behind the proxy")
	}
	policy := response.Header.Get("Content-Security-Policy")
	contains(t, policy, "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
	lacks(t, policy, "unsafe")
	s.expect(http.StatusNotModified, "GET", "/static/page.js", nil, "If-None-Match", s.server.assets["/static/page.js"].ETag)
}

func TestBadRequestsAreRefusedWithAReason(t *testing.T) {
	s := startSite(t)
	for _, path := range []string{classURL1 + "/lessons/yax", exerciseURL + "/solution.go", "/static/missing.js", "/classes/x", "/classes/9"} {
		contains(t, s.expect(http.StatusNotFound, "GET", path, nil, "Accept", "text/html"), "<h1>Not found")
	}
	contains(t, s.get(lessonURL+"/"), "Running a cell")
	s.expect(http.StatusNotFound, "POST", lessonURL+"/cells/missing/run", object{})
	contains(t, s.expect(http.StatusBadRequest, "POST", firstCellURL+"/run", object{"space": "abacus"}), "threads")
	s.expect(http.StatusBadRequest, "POST", firstCellURL+"/run", object{"source": 3})
	s.expect(http.StatusBadRequest, "POST", firstCellURL+"/help", object{"topic": "complete", "offset": 1})
	huge := object{"source": strings.Repeat("x", protocol.MaxSourceBytes+1)}
	contains(t, s.expect(http.StatusRequestEntityTooLarge, "PUT", firstCellURL+"/draft", huge), "1 MiB")
	contains(t, s.expect(http.StatusRequestEntityTooLarge, "POST", exerciseURL+"/attempts", huge), "1 MiB")

	s.post(classURL1+"/settings", "name", "C", "time-zone", "Europe/Oslo")
	for want, pairs := range map[string][]string{
		"skip":              {"deadline", "2030-03-31T02:30"},
		"a date and a time": {"deadline", "1/2/2030"},
		"after the release": {"deadline", "2030-01-01T00:00", "release", "2030-01-02T00:00"},
		"0 to 100":          {"late-percent", "-5"},
	} {
		form := fields(append(pairs, "counts", "best", "hidden-checks", "kept", "solution", "kept")...)
		contains(t, s.expect(http.StatusBadRequest, "POST", termsURL, form), want)
	}
	s.setTerms(termsURL, "deadline", "2030-07-01T12:00")
	contains(t, s.get(exerciseURL), `datetime="2030-07-01T10:00:00Z"`)
}

func TestMarkupAndFormulasStayText(t *testing.T) {
	const markup = `=1+1"></textarea></pre></title><img src=x>`
	s := startSite(t)
	s.post("/account", "name", markup, "login", "root")
	s.post(classURL1+"/settings", "name", markup, "time-zone", "UTC")
	student := s.enrol(classURL1, markup, store.Student)
	source := fmt.Sprintf("import (\"fmt\"; \"stride/runtime/par\")\nconst markup = %q\nfmt.Println(markup)\npar.NewView1[int](markup, 2)", markup)
	shown := student.run(protocol.OK, firstCellURL, source).html
	for range stuckAfter {
		shown += student.run(protocol.Panicked, secondCellURL, "panic(markup)").html
	}
	student.expect(http.StatusOK, "PUT", firstCellURL+"/draft", object{"source": source})
	student.submit(exerciseURL, source)
	question := student.post(classURL1+"/questions", "question", markup, "details", markup+" a*b*c [x](y) &amp;", "audience", "class",
		"page", "lessons/views-and-spaces", "part", "go-basics", "attach", "on")
	s.post(question+"/replies", "reply", markup)
	entry := s.post(classURL1+"/entries", "question", markup, "answer", markup, "finding", "panicked")
	review := s.post(classURL1+"/students/"+student.id+"/exercises/yax", "comment", markup, "override", "1", "reason", markup)
	notebook := student.send(classURL1+"/notebooks/import", upload{"<img src=x>.go", "// %% [markdown]\n// " + markup + " [a](javascript:alert(1)) ![b](//b.example)"})

	contains(t, student.get(question), "a*b*c [x](y) &amp;amp;")
	pages := map[string]*client{lessonURL: student, exerciseURL: student, notebook: student, question: student, entry: student, review: s.client}
	for _, page := range strings.Fields("/questions /search?q=img /live /gradebook /roster /log /settings /schedule/exercises/yax /entries/edit?entry=1") {
		pages[classURL1+page] = s.client
	}
	for _, page := range []string{"/classes", "/people", "/account", classURL1 + "/students/" + student.id} {
		pages[page] = s.client
	}
	for page, reader := range pages {
		text := reader.get(page)
		contains(t, mainOf(text), "&lt;img src=x")
		shown += text
	}
	shown += s.expect(http.StatusOK, "POST", classURL1+"/roster/preview", upload{"r.csv", "Name,Email\n<img src=x>,a@example.edu\nB,<img src=x>"})
	lacks(t, shown, "<img src=x", `href="javascript:`, `src="//b.example`)
	contains(t, s.get(classURL1+"/gradebook/export"), "\n\"'=1+1")
}

func TestGuessesCountByTheAddressThatTheProxyAdded(t *testing.T) {
	s := startSite(t)
	s.stop()
	s.config.PublicURL = s.base
	s.start()
	guess := func(lines ...string) int {
		request, err := http.NewRequest("POST", s.base+"/sign-in", strings.NewReader("login=a&password=b"))
		check(t, err)
		request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "X-Forwarded-For": lines}
		response, err := s.http.Do(request)
		check(t, err)
		check(t, response.Body.Close())
		return response.StatusCode
	}
	for i := range guessLimit.Burst {
		guess(fmt.Sprint("claimed-", i), "claimed, one")
	}
	if same, other := guess("one"), guess("one", "other"); same != http.StatusTooManyRequests || other != http.StatusForbidden {
		t.Errorf("got %d and %d", same, other)
	}
}
