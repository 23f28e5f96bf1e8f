package server

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"stride/runtime/protocol"
)

func TestEveryPrivateRouteNeedsASession(t *testing.T) {
	s := startSite(t)
	stranger := newClient(t)
	stranger.base = s.base
	fill := strings.NewReplacer(":kind", "exercises", ":slug", "yax", ":cell", "answer")
	private := 0
	for _, route := range s.server.newApp().GetRoutes(true) {
		if !slices.Contains([]string{"/healthz", "/static/*"}, route.Path) {
			stranger.expect(http.StatusUnauthorized, route.Method, fill.Replace(route.Path), nil)
			private++
		}
	}
	if private < 10 {
		t.Errorf("only %d routes were tried", private)
	}
	stranger.expect(http.StatusUnauthorized, "GET", "/sign-in?token=wrong", nil)
	contains(t, stranger.get("/healthz"), "ok")
}

func TestASessionSurvivesARestartAndEndsAtSignOut(t *testing.T) {
	s := startSite(t)
	oldLink := strings.TrimPrefix(s.server.SignInURL(), s.base)
	s.stop()
	s.start()
	contains(t, s.get("/"), "Views and spaces")

	address, err := url.Parse(s.base)
	check(t, err)
	cookie := s.http.Jar.Cookies(address)[0].String()
	s.expect(http.StatusUnauthorized, "POST", "/sign-out", nil)
	s.expect(http.StatusUnauthorized, "GET", "/", nil, "Cookie", cookie)
	s.expect(http.StatusUnauthorized, "GET", oldLink, nil)
}

func TestOtherOriginsAndHostsAreRefused(t *testing.T) {
	s := startSite(t)
	const stop = lessonURL + "/stop"
	s.expect(http.StatusNoContent, "POST", stop, nil, "Origin", s.base, "Sec-Fetch-Site", "same-origin")
	s.expect(http.StatusNoContent, "POST", stop, nil, "Origin", s.base)
	s.expect(http.StatusForbidden, "POST", stop, nil, "Origin", "http://127.0.0.1:1")
	s.expect(http.StatusForbidden, "POST", stop, nil, "Origin", "null")
	s.expect(http.StatusForbidden, "POST", stop, nil, "Sec-Fetch-Site", "same-site")

	const asset = "/static/book.css"
	s.expect(http.StatusOK, "GET", asset, nil, "Host", "localhost:8080")
	s.expect(http.StatusOK, "GET", asset, nil, "Host", "[::1]:8080")
	s.expect(http.StatusMisdirectedRequest, "GET", asset, nil, "Host", "localhost.example")
	s.expect(http.StatusMisdirectedRequest, "GET", "/", nil, "Host", "rebound.example", "X-Forwarded-Host", "localhost")
}

func TestHeaders(t *testing.T) {
	s := startSite(t)
	s.http.Jar = nil
	s.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response := s.open("GET", strings.TrimPrefix(s.server.SignInURL(), s.base), nil)
	check(t, response.Body.Close())
	contains(t, response.Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax", "expires=")
	policy := response.Header.Get("Content-Security-Policy")
	contains(t, policy, "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
	if strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %s", policy)
	}
	s.expect(http.StatusNotModified, "GET", "/static/page.js", nil, "If-None-Match", s.server.assets["/static/page.js"].ETag)
}

func TestBadRequestsAreRefusedWithAReason(t *testing.T) {
	s := startSite(t)
	for _, path := range []string{"/lessons/yax", "/exercises/yax/solution.go", "/static/missing.js", "/lessons/x/attempts"} {
		contains(t, s.expect(http.StatusNotFound, "GET", path, nil, "Accept", "text/html"), "<h1>Not found")
	}
	s.expect(http.StatusNotFound, "POST", lessonURL+"/cells/missing/run", object{})
	contains(t, s.expect(http.StatusBadRequest, "POST", firstCellURL+"/run", object{"space": "abacus"}), "threads")
	s.expect(http.StatusBadRequest, "POST", firstCellURL+"/run", object{"source": 3})
	s.expect(http.StatusBadRequest, "POST", firstCellURL+"/help", object{"topic": "complete", "offset": 1})
	huge := object{"source": strings.Repeat("x", protocol.MaxSourceBytes+1)}
	contains(t, s.expect(http.StatusRequestEntityTooLarge, "PUT", firstCellURL+"/draft", huge), "1 MiB")
	contains(t, s.expect(http.StatusRequestEntityTooLarge, "POST", exerciseURL+"/attempts", huge), "1 MiB")
}

func TestMarkupStaysText(t *testing.T) {
	s := startSite(t)
	const source = `import ("fmt"; "stride/runtime/par")
const markup = "</textarea></pre><img src=x>"
fmt.Println(markup)
par.NewView1[int](markup, 2)`
	s.expect(http.StatusOK, "PUT", firstCellURL+"/draft", object{"source": source})
	shown := s.run(protocol.OK, firstCellURL, source).html + s.get(lessonURL)
	shown += s.run(protocol.Panicked, firstCellURL, "panic(markup)").html + s.get(lessonURL)
	shown += s.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": source})
	if strings.Contains(shown, "<img src=x") || strings.Count(shown, "&lt;img src=x") < 6 {
		t.Errorf("markup got through, or got lost, in %s", shown)
	}
}
