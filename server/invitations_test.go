package server

import (
	"net/http"
	"strings"
	"testing"

	"stride/server/store"
)

// invite puts a login on a roster, and returns its link.
func (c *client) invite(class, login string, role store.Role) string {
	c.t.Helper()
	c.post(class+"/members", "name", "x", "login", login, "role", string(role))
	return match(c.t, login+`</td>.*?(/invitations/\w+)`, c.expect(http.StatusOK, "POST", class+"/invitations", nil))
}

// claim takes up an invitation in a new browser.
func (s *site) claim(link string) *client {
	s.t.Helper()
	c := newClient(s.t, s.base)
	c.post(link, "password", password)
	return c
}

func TestAnInvitationGainsItsMakerNoOtherClass(t *testing.T) {
	s := startSite(t)
	other := strings.TrimSuffix(s.post("/classes", "kind", "workshop", "name", "Other", "time-zone", "UTC"), "/live")
	first, second := s.enrol(classURL1, "first", store.Instructor), s.enrol(other, "second", store.Instructor)

	// The other class may come before the link is used, or after.
	early, unused := s.claim(first.invite(classURL1, "early", store.Student)), first.invite(classURL1, "late", store.Student)
	link := second.invite(other, "late", store.Instructor)
	second.invite(other, "early", store.Instructor)
	late := s.claim(unused)
	for _, holder := range []*client{early, late} {
		holder.get(classURL1)
		holder.expect(http.StatusForbidden, "POST", match(t, `(/join/[\w-]+)`, s.get(other+"/live")), fields("nickname", "n"))
		holder.expect(http.StatusNotFound, "GET", other, nil)
		lacks(t, holder.get("/classes"), "Other")
	}

	// The second link needs the password, and works once.
	contains(t, newClient(t, s.base).get(link), "that you already use")
	newClient(t, s.base).expect(http.StatusForbidden, "POST", link, fields("password", "another "+password))
	s.claim(link).get(other + "/gradebook")
	late.get(classURL1)
	for _, used := range []string{link, unused} {
		late.expect(http.StatusNotFound, "POST", used, fields("password", password))
	}

	// An administrator's link gives the account to its owner, with all its classes.
	owner := s.claim(match(t, `(/invitations/\w+)`, s.expect(http.StatusOK, "POST", "/people/"+s.as("early").id+"/invitation", nil)))
	owner.get(other)
	early.expect(http.StatusUnauthorized, "GET", "/", nil)

	third := match(t, `(/join/[\w-]+)`, s.get(s.post("/classes", "kind", "workshop", "name", "Third", "time-zone", "UTC")))
	late.post(third, "nickname", "n")
	owner.post(third, "nickname", "o")
	owner.get(classURL1)
}

func TestAnInvitationGainsItsMakerNoHigherRole(t *testing.T) {
	s := startSite(t)
	instructor := s.enrol(classURL1, "instructor", store.Instructor)
	s.post("/people", "name", "Boss", "login", "boss", "role", "administrator")
	instructor.post(classURL1+"/members", "name", "x", "login", "boss", "role", "student")
	lacks(t, instructor.expect(http.StatusOK, "POST", classURL1+"/invitations", nil), "boss")

	unused, holder := instructor.invite(classURL1, "unclaimed", store.Student), s.claim(instructor.invite(classURL1, "claimed", store.Student))
	for _, login := range []string{"unclaimed", "claimed"} {
		contains(t, s.expect(http.StatusOK, "POST", "/people/"+s.as(login).id, fields("role", "teacher")), "a new invitation link")
	}
	holder.expect(http.StatusUnauthorized, "GET", "/", nil)
	holder.expect(http.StatusForbidden, "POST", "/sign-in", fields("login", "claimed", "password", password))
	holder.expect(http.StatusNotFound, "GET", unused, nil)

	newcomer := s.claim(instructor.invite(classURL1, "newcomer", store.Student))
	lacks(t, instructor.expect(http.StatusOK, "POST", classURL1+"/invitations", nil), "newcomer")
	newcomer.post("/account", "name", "Dean", "login", "dean")
	lacks(t, s.get(classURL1+"/roster"), "Dean", "dean")
	s.post("/people/"+s.as("newcomer").id, "role", "ordinary", "disabled", "on")
	newcomer.expect(http.StatusUnauthorized, "GET", "/", nil)
	newcomer.expect(http.StatusForbidden, "POST", "/sign-in", fields("login", "newcomer", "password", password))
}
