/* The source archive and the Debian package. `make release-check` builds both from nothing. */
#include "user.h"

#include <lapwing.h>
#include <stdlib.h>

#define NAME "lapwing-" LAPWING_VERSION
#define ARCHIVE NAME ".tar.gz"

static void need_packing(void)
{
    need_plain_build("one package is enough");
    unsetenv("SOURCE_DATE_EPOCH");
}

TEST(a_checkout_a_worktree_and_the_unpacked_archive_pack_to_the_same_bytes)
{
    need_packing();
    copy_sources("checkout");
    commit_sources("checkout");
    write_file("checkout/notes.txt", "a stray file");
    write_file("checkout/build/dev/act.o", "a build");
    shell_ok("checkout/scripts/dist first");
    const char *listing = shell_ok("TZ=UTC tar -tvf first/" ARCHIVE).out;
    assert_contains(listing, " 2023-11-14 22:13 " NAME "/src/lapwing.map\n");
    assert_int_equal(count_in(listing, " 0/0 "), count_in(listing, "\n"));
    assert_lacks(listing, "notes.txt");

    shell_ok(
        "umask 077 && git -C checkout worktree add -q ../worktree && worktree/scripts/dist second");
    shell_ok("cmp first/" ARCHIVE " second/" ARCHIVE);

    /* Inside another repository, and after a build. */
    shell_ok("tar -C checkout -xf first/" ARCHIVE);
    write_file("checkout/" NAME "/out/CMakeCache.txt", "");
    shell_ok("checkout/" NAME "/scripts/dist third && cmp first/" ARCHIVE " third/" ARCHIVE);

    write_file("worktree/src/base/new.c", "");
    assert_contains(shell_ok("rm worktree/README.md && worktree/scripts/dist fourth").err,
                    "not committed");
    assert_contains(shell_ok("tar -tf fourth/" ARCHIVE).out, "src/base/new.c");
}

TEST(the_library_builds_from_the_archive_without_git)
{
    need_packing();
    write_file("tools/git", "#!/bin/sh\ntouch \"$0.called\"\nexit 1\n");
    shell_ok(SCRIPTS "dist . && tar -xf " ARCHIVE
                     " && chmod +x tools/git && PATH=$PWD/tools:$PATH && "
                     "cmake -S " NAME " -B built -DLAPWING_LIBRARY_ONLY=ON -DLAPWING_MPI=OFF "
                     "-DCMAKE_BUILD_TYPE=None && cmake --build built && "
                     "cmake --install built --prefix $PWD/prefix && rm -r built " NAME);
    assert_string_equal(shell_ok("ls tools").out, "git\n");
    write_user_program();
    shell_ok(TEST_CC " user/main.c -o program $(PKG_CONFIG_PATH=$(echo $PWD/prefix/lib*/pkgconfig) "
                     "pkg-config --cflags --libs lapwing)");
    check_measured("lapwing", "./program");
}

TEST(the_debian_package_works_unpacked_and_needs_no_mpi_or_cuda)
{
    need_packing();
    need_program("dpkg-shlibdeps");
    unsetenv("DEBFULLNAME");
    setenv("DEBEMAIL", "R&D / tools <tools@example.org>", 1);
    shell_ok("mv $(DPKG_DEB_COMPRESSOR_TYPE=none " SCRIPTS "deb " TEST_BUILD_DIR " .) made.deb");
    assert_string_equal(shell_ok("dpkg-deb --field made.deb Maintainer").out,
                        "R&D / tools <tools@example.org>\n");
    assert_string_equal(shell_ok("dpkg-deb --field made.deb Version").out, LAPWING_VERSION "\n");
    const char *depends = shell_ok("dpkg-deb --field made.deb Depends").out;
    const char *const needed[] = {"libc6 (",     "libsqlite3",  "libarchive", "libjansson",
                                  "libcminpack", "libncursesw", "zlib1g"};
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++)
        assert_contains(depends, needed[i]);
    const char *const optional[] = {"mpi", "cuda", "nvidia", "fortran"};
    for (size_t i = 0; i < sizeof optional / sizeof *optional; i++)
        assert_lacks(depends, optional[i]);

    shell_ok("dpkg-deb --raw-extract made.deb unpacked && cd unpacked && md5sum --quiet -c "
             "DEBIAN/md5sums");
    write_user_program();
    shell_ok(TEST_CC " user/main.c -o program -Iunpacked/usr/include "
                     "$(find unpacked -name liblapwing.a)");
    check_measured("unpacked/usr/bin/lapwing", "./program");
    check_workloads_and_layers("unpacked/usr");
}
