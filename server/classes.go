package server

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"stride/server/store"
	"stride/web"
)

// showHome goes straight into the user's class, if they have only one.
func (s *Server) showHome(r *request) error {
	classes, err := s.store.Memberships(r.ctx, r.user)
	if err != nil {
		return err
	} else if len(classes) == 1 {
		return r.Redirect(classURL(classes[0].ID), fiber.StatusSeeOther)
	}
	return r.Redirect("/classes", fiber.StatusSeeOther)
}

func (s *Server) showClasses(r *request) error {
	classes, err := s.store.Memberships(r.ctx, r.user)
	if err != nil {
		return err
	}
	return r.show(web.Classes{Frame: r.frame("", "Your classes"), Classes: classes, Fields: web.ClassFields{Tracks: r.course.Tracks}})
}

func (r *request) readClass(class *store.Class) error {
	f, tracks := r.form(), []string{""}
	for _, track := range r.course.Tracks {
		tracks = append(tracks, track.Name)
	}
	class.Name, class.Zone, class.Track = f.need("name", f.line), f.need("time-zone", f.line), choice(f, "track", tracks...)
	if _, err := time.LoadLocation(class.Zone); err != nil || class.Zone == "Local" {
		f.refuse("Give the time zone by its region and city, such as Europe/Oslo.")
	}
	return f.err
}

// newJoinCode is short enough to copy from a projector, and has 60 random bits.
func newJoinCode() string {
	code := strings.ToLower(rand.Text())
	return code[:4] + "-" + code[4:8] + "-" + code[8:12]
}

func (s *Server) addClass(r *request) error {
	class := store.Class{Workshop: r.FormValue("kind") == "workshop"}
	if err := r.readClass(&class); err != nil {
		return err
	}
	if class.Workshop {
		class.JoinCode = newJoinCode()
	}
	id, err := s.store.AddClass(r.ctx, class, r.user)
	if err != nil {
		return err
	} else if class.Workshop {
		return r.done(classURL(id)+"/live", "The workshop is open. Show people its link.")
	}
	return r.done(classURL(id)+"/roster", "The class is made. Now add its students.")
}

func (r *request) joinLink() string {
	if r.class.JoinCode == "" {
		return ""
	}
	return r.absolute("/join/" + r.class.JoinCode)
}

func (s *Server) showSettings(r *request) error {
	fields := web.ClassFields{Class: r.class.Class, Tracks: r.course.Tracks}
	return r.show(web.Settings{Frame: r.frame("settings", "Settings"), Fields: fields, JoinLink: r.joinLink()})
}

func (s *Server) saveSettings(r *request) error {
	class := r.class.Class
	if err := r.readClass(&class); err != nil {
		return err
	}
	if open := class.Workshop && r.form().flag("open"); !open {
		class.JoinCode = ""
	} else if class.JoinCode == "" {
		class.JoinCode = newJoinCode()
	}
	if err := s.store.SaveClass(r.ctx, class); err != nil {
		return err
	}
	return r.done(r.url("settings"), "Saved.")
}

// switchView lets staff see the class as a student does. The cookie can only lower a role.
func (s *Server) switchView(r *request) error {
	view := ""
	if r.staff() {
		view = fmt.Sprint(r.class.ID)
	}
	r.setCookie(studentViewCookie, view, 12*time.Hour)
	return r.done(classURL(r.class.ID), "")
}

func (s *Server) workshop(r *request) (store.Class, error) {
	class, err := s.store.Workshop(r.ctx, strings.ToLower(r.Params("code")))
	if errors.Is(err, store.ErrNotFound) {
		err = fiber.NewError(fiber.StatusNotFound, "No workshop is open at this link. Check it, or ask the trainer for a new one.")
	}
	return class, err
}

func (s *Server) showJoin(r *request) error {
	class, err := s.workshop(r)
	if err != nil {
		return err
	}
	if membership, err := s.store.Membership(r.ctx, r.user.ID, class.ID); err != nil {
		return err
	} else if membership.Role != "" {
		return r.done(classURL(class.ID), "")
	}
	return r.show(web.Join{Frame: r.frame("", class.Name)})
}

func (s *Server) join(r *request) error {
	class, err := s.workshop(r)
	if err != nil {
		return err
	}
	f := r.form()
	nickname := f.need("nickname", f.line)
	if f.err != nil {
		return f.err
	}
	user, err := s.store.Join(r.ctx, class.ID, r.user.ID, nickname)
	if err != nil {
		return err
	} else if user != r.user.ID {
		return s.enter(r, user, classURL(class.ID), "")
	}
	if membership, err := s.store.Membership(r.ctx, user, class.ID); err != nil {
		return err
	} else if membership.Role == "" {
		return forbidden("You are on this workshop's roster. Open the link that the trainer has made for you alone.")
	}
	return r.done(classURL(class.ID), "")
}

// sendCourseStamp lets an author's page reload itself when they save.
func (s *Server) sendCourseStamp(r *request) error { return r.SendString(r.course.Stamp) }
