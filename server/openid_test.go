package server

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"stride/internal/need"
	"stride/server/auth"
	"stride/server/store"
)

// startProvider runs oidc-provider from npm, and returns its issuer.
func startProvider(t *testing.T, callback string) string {
	_, err := os.Stat("../node_modules/oidc-provider")
	need.NoError(t, err) // make installs it
	provider := exec.Command(need.Program(t, "node"), "testdata/provider.js", callback)
	input, err := provider.StdinPipe()
	check(t, err)
	output, err := provider.StdoutPipe()
	check(t, err)
	check(t, provider.Start())
	t.Cleanup(func() {
		check(t, input.Close())
		_ = provider.Wait() // if it failed, so has the test
	})
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if issuer, ready := strings.CutPrefix(lines.Text(), "issuer "); ready {
			return issuer
		}
	}
	t.Fatal("the provider did not start")
	return ""
}

// vouch goes through the provider's pages, and returns the address to which it sends the browser back.
func (c *client) vouch(login string) (callback string) {
	c.http.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if next.URL.Path == openIDCallback {
			callback = next.URL.RequestURI()
			return http.ErrUseLastResponse
		}
		return nil
	}
	defer func() { c.http.CheckRedirect = nil }()
	response := c.open("GET", "/oidc/start?next=/account", nil)
	for _, prompt := range []string{"login", "consent"} {
		_, err := io.Copy(io.Discard, response.Body)
		check(c.t, err)
		response, err = c.http.PostForm(response.Request.URL.String(), fields("prompt", prompt, "login", login, "password", "any"))
		check(c.t, err)
	}
	check(c.t, response.Body.Close())
	return callback
}

func TestSigningInThroughARealProvider(t *testing.T) {
	s := startSite(t)
	s.stop()
	s.config.OpenID = auth.OpenIDConfig{Issuer: startProvider(t, s.base+openIDCallback), ClientID: "stride", ClientSecret: "a secret", Claim: "email"}
	s.start()
	impostor := s.claim(s.enrol(classURL1, "instructor", store.Instructor).invite(classURL1, "enrolled@example.edu", store.Student))
	refused := func(login, want string) {
		t.Helper()
		c := newClient(t, s.base)
		contains(t, c.expect(http.StatusForbidden, "GET", c.vouch(login), nil), want)
		c.expect(http.StatusUnauthorized, "GET", "/", nil)
	}
	refused("unverified:enrolled@example.edu", "did not confirm")
	refused("lookalike:\u212aim@example.edu", "did not confirm")
	refused("stranger:stranger@example.edu", "No account is open")

	for range 2 {
		student := newClient(t, s.base)
		contains(t, student.get("/sign-in"), "Sign in with your institution")
		callback := student.vouch("thin:Enrolled@example.edu")
		contains(t, newClient(t, s.base).expect(http.StatusForbidden, "GET", callback, nil), "another browser")
		contains(t, student.get(callback), "<h1>Your account", `value="enrolled@example.edu"`)
		student.expect(http.StatusForbidden, "GET", callback, nil)
		student.get(classURL1)
	}
	impostor.expect(http.StatusUnauthorized, "GET", "/", nil)
	impostor.expect(http.StatusForbidden, "POST", "/sign-in", fields("login", "enrolled@example.edu", "password", password))
	refused("heir-to-the-address:enrolled@example.edu", "No account is open")

	if _, err := auth.NewOpenID(auth.OpenIDConfig{Issuer: "http://login.example.edu"}); err == nil {
		t.Error("a provider is trusted without encryption")
	}
}
