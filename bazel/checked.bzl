"""Puts a test under the checker, in any workspace. See docs/test-suites.md."""

load("@rules_shell//shell:sh_test.bzl", "sh_test")

def _quoted(word):
    return "'%s'" % word.replace("'", "'\\''").replace("$", "$$")

def devcheck_test(name, test, options = [], suppressions = [], args = [], data = [], **kwargs):
    """Declares the test NAME, which fails on an error and otherwise ends as `test` does.

    Args:
      name: of the checked test.
      test: a test or program of any kind. Bazel does not pass on its own `args` and `env`.
      options: words for `devcheck run`, such as ["--forbid-default-instance"].
      suppressions: files of known findings.
      args: for `test`.
      data: further files that it reads.
      **kwargs: for the checked test: env, size, shard_count, tags and so on.
    """
    devcheck = Label("//src/cli:devcheck")
    sh_test(
        name = name,
        srcs = [Label("//src/command/ci:checked_test.sh")],
        args = ["$(rootpath %s)" % devcheck] +
               ["--suppressions=$(rootpath %s)" % file for file in suppressions] +
               [_quoted(word) for word in options] +
               ["--", "$(rootpath %s)" % test] + args,
        data = [devcheck, test] + suppressions + data,
        **kwargs
    )
