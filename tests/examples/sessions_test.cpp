#include "examples/run_example.hpp"
#include "support/scratch_folder.hpp"
#include "support/shared_folder.hpp"

using test::failure_of;
using test::output_of;

TEST_CASE("sessions are cut at gaps, whatever the order and time zone of the lines") {
  const test::scratch_folder folder;
  const auto log = folder.write("log", R"(ann - - [01/Jan/2020:01:20:01 +0100] "GET /b HTTP/1.1" 404 -
bob - bob [31/Dec/2019:23:40:00 +0000] "GET /a HTTP/1.1" 200 5 "-" "Mozilla/5.0 (X11) Gecko"
ann - - [31/Dec/2019:23:20:00 +0000] "GET /a HTTP/1.1" 200 100
cut off
ann - - [31/Dec/2019:18:20:00 -0530] "POST /a HTTP/1.1" 200 20
)");
  CHECK(output_of("sessions", {log}) ==
        "4 requests, 1 irregular lines\n  such as: cut off\n"
        "125 bytes sent, and no size given for 1 requests\n"
        "\nstatus\trequests\n200\t3\n404\t1\n"
        "\npath\trequests\n/a\t3\n/b\t1\n"
        "\n3 sessions\nhost\trequests\tseconds\nann\t2\t1800\nann\t1\t0\nbob\t1\t0\n");
  CHECK_THAT(output_of("sessions", {"--gap", "31", log}),
             ContainsSubstring("\n2 sessions\n") && ContainsSubstring("ann\t3\t3601\n"));
}

TEST_CASE("sessions counts each kind of irregular line") {
  const test::scratch_folder folder;
  const auto log = folder.write("log", R"(a - - [30/Feb/2020:00:00:00 +0000] "GET / HTTP/1.1" 200 1
a - - [01/Foo/2020:00:00:00 +0000] "GET / HTTP/1.1" 200 1
a - - [01/Jan/2020:24:00:00 +0000] "GET / HTTP/1.1" 200 1
a - - [01/Jan/2020:00:00:00 +0000] "GET /" 200 1
a - - [01/Jan/2020:00:00:00 +0000] "GET / HTTP/1.1" OK 1
a - - [01/Jan/2020:00:00:00 +0000] "GET / HTTP/1.1" 200 -1
a - - [01/Jan/2020:00:00:00 +0000] "GET / HTTP/1.1" 200

)");
  CHECK_THAT(failure_of("sessions", {log}), ContainsSubstring("0 requests, 8 irregular lines") &&
                                                ContainsSubstring("no line is in Common Log Format"));
}

TEST_CASE("sessions gives the known totals of the Calgary logs") {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto totals = ContainsSubstring(
      "945754590 bytes sent, and no size given for 5634 requests\n"
      "\nstatus\trequests\n200\t61122\n304\t3777\n302\t2846\n404\t2230\n403\t591\n500\t14\n"
      "\npath\trequests\nindex.html\t16694\n2.gif\t3894\n3.gif\t3892\n");
  CHECK_THAT(output_of("sessions", {test::shared_path("data/weblog/calgary-1994-*.log")}),
             ContainsSubstring("70580 requests, 0 irregular lines\n") && totals);
  CHECK_THAT(output_of("sessions", {test::shared_path("data/weblog")}),
             ContainsSubstring("70580 requests, 3512 irregular lines\n") && totals);
}
