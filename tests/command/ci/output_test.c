#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/text/output.h"
#include "src/base/text/terminal.h"

static void enter_new_directory(void)
{
    char name[] = "output-XXXXXX";
    const char *parent = getenv("TEST_TMPDIR");
    cr_assert(parent && chdir(parent) == 0 && mkdtemp(name) && chdir(name) == 0);
}

TestSuite(output, .init = enter_new_directory);

static bool save(const char *path, const char *text)
{
    FILE *file = dc_output_open(path);
    cr_assert(file);
    fputs(text, file);
    return dc_output_close(file, path);
}

static void expect_contents(const char *path, const char *text)
{
    char line[64] = "";
    FILE *file = fopen(path, "r");
    cr_assert(file && fgets(line, sizeof line, file));
    fclose(file);
    cr_expect_str_eq(line, text);
}

static void expect_nothing_left_over(void)
{
    glob_t found;
    cr_expect_eq(glob(".devcheck*", 0, NULL, &found), GLOB_NOMATCH);
}

Test(output, a_reader_sees_the_old_file_until_the_new_one_is_whole)
{
    cr_assert(save("report", "old"));
    FILE *file = dc_output_open("report");
    fputs("new", file);
    fflush(file);
    expect_contents("report", "old");
    cr_assert(dc_output_close(file, "report"));
    expect_contents("report", "new");
    expect_nothing_left_over();
}

Test(output, a_write_that_fails_keeps_the_old_file)
{
    cr_assert(save("report", "old"));
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    bool saved = save("report", "more than four bytes");
    setrlimit(RLIMIT_FSIZE, &before);
    cr_expect(!saved);
    expect_contents("report", "old");
    expect_nothing_left_over();
}

Test(output, a_link_and_a_mode_stay)
{
    cr_assert(save("report", "old") && chmod("report", 0640) == 0 &&
              symlink("report", "link") == 0);
    cr_assert(save("link", "new"));
    expect_contents("report", "new");
    struct stat status;
    cr_expect(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    cr_expect(stat("report", &status) == 0 && (status.st_mode & 0777) == 0640);
}

Test(output, a_descriptor_is_written_where_it_is)
{
    FILE *held = fopen("report", "w+");
    char path[32], line[8] = "";
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(held));
    cr_assert(save(path, "new"));
    cr_assert(fgets(line, sizeof line, held));
    cr_expect_str_eq(line, "new");
    fclose(held);
}

Test(terminal, a_message_keeps_its_lines_and_no_other_control, .init = cr_redirect_stderr)
{
    dc_say("%s\nnext", "a\033[2J\xc2\x9b\xe2\x80\xa8\xff");
    cr_expect_stderr_eq_str("devcheck: a\\x1b[2J\\u009b\\u2028\\xff\nnext\n");
}
