package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/adapter/localpg"
	"github.com/groundplan/groundplan/internal/app"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/config"
	"github.com/groundplan/groundplan/internal/repo/source"
)

//go:embed sample.txtar
var sample string

// The people on the demo's GitHub. The first two can push to the repository, and the third cannot read it.
const (
	demoUser      = "demo"
	demoColleague = "demo-colleague"
	demoOutsider  = "demo-outsider"
)

type demoCommand struct {
	Repo string `placeholder:"DIR" help:"The repository to serve, with its working tree. Default: the one this is run in, else a bundled sample."`
	Once bool   `help:"Exit after the tour instead of serving on."`
}

func (demoCommand) Help() string {
	return "It runs the real service on a throwaway PostgreSQL, with a fake GitHub that serves the repository's last commit. " +
		"The repository is not written to, and nothing is kept."
}

func (c demoCommand) Run(ctx context.Context, settings config.Config) error {
	if err := app.CheckPlatform(); err != nil {
		return err
	}
	dir, err := c.repository(ctx)
	if err != nil {
		return err
	}
	fake := githubfake.New(githubfake.Options{RateLimit: githubfake.Unlimited})
	defer func() { _ = fake.Close() }()
	if err := fake.Listen("127.0.0.1:0"); err != nil {
		return err
	}
	name, content, origin := "shop", githubfake.Txtar(sample), "a bundled sample"
	if dir != "" {
		name, content, origin = repositoryName(dir), githubfake.Folder(dir), dir
	}
	user := fake.AddUser(demoUser)
	githubApp := fake.AddApp(githubfake.AppOptions{TokenLifetime: 8 * time.Hour})
	githubApp.Install(demoUser)
	fake.AddUser(demoOutsider)
	members := []*githubfake.User{fake.AddUser(demoColleague)}
	if _, err := fake.AddRepo(githubfake.RepoOptions{Name: demoUser + "/" + name, Source: content, Private: true, Members: members}); err != nil {
		return fmt.Errorf("serve %s: %w", origin, err)
	}
	githubApp.Install(demoColleague)
	sampleRepo, err := fake.AddRepo(githubfake.RepoOptions{
		Name: sampleRepository.Owner + "/" + sampleRepository.Name, Source: githubfake.Txtar(sample), Private: true, Members: []*githubfake.User{user},
	})
	if err != nil {
		return err
	}

	if settings.DataDir, err = os.MkdirTemp("", "groundplan-demo-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(settings.DataDir) }()
	log := terminalLog(settings)
	database, err := localpg.Open(ctx, localpg.Options{Dir: settings.DataDir, BinDir: settings.PostgresBin, Ephemeral: true, Logger: log})
	if err != nil {
		return fmt.Errorf("start the private PostgreSQL: %w", err)
	}
	defer func() { _ = database.Close() }()
	settings.DatabaseURL, settings.DatabaseDirectURL, settings.SecretKeys = database.URL(), "", secret.NewKey()
	settings.GitHubURL, settings.GitHubMCPURL, settings.GitHubRateLimit = fake.URL(), fake.MCPURL(), 0
	settings.GitHubClientID, settings.GitHubClientSecret, settings.GitHubAppSlug = githubApp.ClientID, githubApp.ClientSecret, ""
	settings.PublicURL, settings.AllowedUsers, settings.AllowedOrganizations = "", config.List{signin.Everyone}, nil
	service, err := app.Open(ctx, settings, currentVersion(), log)
	if errors.Is(err, syscall.EADDRINUSE) && os.Getenv("GROUNDPLAN_LISTEN") == "" {
		settings.Listen = "127.0.0.1:0"
		service, err = app.Open(ctx, settings, currentVersion(), log)
	}
	if err != nil {
		return err
	}
	defer service.Close()
	if c.Repo != "" {
		owner, err := service.SignIn.Owner(ctx, connection.User{ID: user.ID(), Login: user.Login()})
		if err != nil {
			return err
		}
		checkout := config.Checkout{Account: owner.Account, Repository: source.Repository{Owner: demoUser, Name: name}, Dir: dir}
		if err := service.OfferCheckout(ctx, checkout); err != nil {
			fmt.Printf("No working tree is offered: %v.\n", err)
		}
	}
	fmt.Printf("Groundplan is at %s, on a throwaway PostgreSQL.\nA fake GitHub at %s serves %s as %s/%s.\n\n",
		service.URL, fake.URL(), origin, demoUser, name)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := task.WithContext(ctx)
	group.Go(func() error { return service.Serve(ctx) })
	group.Go(func() error {
		walked := &tour{}
		if err := walked.run(ctx, service.URL, name); err != nil {
			return err
		}
		if c.Once {
			fmt.Println("\nRun it without --once to go on from here.")
			stop()
			return nil
		}
		shared, err := shareSample(ctx, service.URL)
		if err != nil {
			return err
		}
		walked.say("Had %s write a sample plan about a bundled shop, and ask you to review it. The link below opens it.", demoColleague)
		if err := walked.landFirstStep(ctx, sampleRepo, shared); err != nil {
			return err
		}
		pulls, err := openSamplePulls(sampleRepo)
		if err != nil {
			return err
		}
		if err := printWaysIn(ctx, service, walked.account, walked.key, fmt.Sprint("/plans/", shared)); err != nil {
			return err
		}
		fmt.Printf("  %s $GROUNDPLAN_URL/api/tools\n", curl)
		fmt.Printf("  %s -d '{\"path\": \"\"}' $GROUNDPLAN_URL/api/plans/%s/tools/get_file_contents\n", curl, walked.plan)
		fmt.Printf("  groundplan verify %s --pull %d   # the sample's third step, which leaves something out\n", shared, pulls.partial)
		if settings.Model == "" {
			fmt.Println("\nNo model is configured, so nothing will write a plan: set GROUNDPLAN_MODEL and GROUNDPLAN_MODEL_KEY for that.")
		} else {
			fmt.Printf("  groundplan plan %s/%s \"what to build\"   # with %s\n", demoUser, name, settings.Model)
		}
		pulls.print(fmt.Sprint(service.URL, "/plans/", shared))
		fmt.Printf("\nTo see the other side of a review, share a plan of your own with %s.\n"+
			"Then open its address in a private window, and sign in as them.\n"+
			"%s cannot read the repository, and so sees nothing.\n", demoColleague, demoOutsider)
		fmt.Println("\nCtrl-C stops the demo and deletes its data.")
		return nil
	})
	return group.Wait()
}

// repository returns the folder to serve, or "" for the sample.
func (c demoCommand) repository(ctx context.Context) (string, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return "", errors.New("the demo needs git: install it, and put it on PATH")
	}
	dir, err := filepath.Abs(c.Repo)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("--repo: %s is not a folder", dir)
	}
	found, err := exec.CommandContext(ctx, "git", "-C", dir, "rev-parse", "--show-toplevel", "HEAD").Output()
	if err == nil {
		root, _, _ := strings.Cut(string(found), "\n")
		return root, nil
	}
	if c.Repo == "" {
		return "", nil
	}
	return dir, nil
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

func repositoryName(dir string) string {
	name := strings.Trim(notInName.ReplaceAllString(strings.TrimSuffix(filepath.Base(dir), ".git"), "-"), ".-")
	if name == "" {
		return "repository"
	}
	return name[:min(len(name), 100)]
}
