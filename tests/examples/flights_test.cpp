#include "examples/run_example.hpp"
#include "support/scratch_folder.hpp"
#include "support/shared_folder.hpp"

TEST_CASE("flights writes each airline's delays, the worst first") {
  const test::scratch_folder folder;
  const std::vector<std::string> paths{
      folder.write("flights.csv", "day,arr_delay,carrier\n1,20,AA\n1,NA,AA\n2,-5,AA\n2,60,ZZ\n3,NA,BB\n"),
      folder.write("airlines.csv", "Carrier;Name\nAA;Aéro, Inc.\nBB;Bee\nCC;Idle\n"),
      folder.path("delays.csv")};
  test::output_of("flights", paths);
  CHECK(test::contents_of(paths[2]) ==
        "\xEF\xBB\xBF"
        "airline,flights,arrived,late_15_minutes,mean_delay\r\nZZ,1,1,1,60.0\r\n\"Aéro, "
        "Inc.\",3,2,1,7.5\r\nBee,1,0,0,\r\n");
  CHECK_THAT(test::failure_of("flights", paths), ContainsSubstring("exists"));
}

TEST_CASE("flights counts New York's flights by airline") {
  SKIP_WITHOUT_SHARED_FOLDER();
  const test::scratch_folder folder;
  test::output_of("flights",
                  {test::shared_path("data/nycflights13/flights-2013q1.csv"),
                   test::shared_path("data/nycflights13/airlines.csv"), folder.path("delays.csv")});
  CHECK_THAT(
      test::contents_of(folder.path("delays.csv")),
      ContainsSubstring("\nUnited Air Lines Inc.,13954,") && ContainsSubstring("\nJetBlue Airways,13302,"));
}
