package dev.microvm.sdk.benchmarks;

import static dev.microvm.sdk.benchmarks.Row.Target.atMostTimes;
import static dev.microvm.sdk.benchmarks.Row.Target.timesFaster;

import java.util.List;
import java.util.stream.Stream;

/** Everything that is compared. Each class that is named here describes its method. */
final class Rows {
    private static final String FABRIC8 = "fabric8 mock server, CRUD mode";
    private static final String GENERIC = "GenericKubernetesApi";
    private static final String CODEC = "Decode and encode a MicrovmMachine";

    static final List<Row> ALL = List.of(
            coldTests("A cold JVM through its first test", 1, 1.7),
            coldTests("A cold JVM through 30 tests", 30, 3),
            new Row(
                    "cold-start",
                    "Cold JVM to the first create",
                    FreshJvm.untilItPrints(ColdStart.class, "FAKE"),
                    FABRIC8,
                    FreshJvm.untilItPrints(ColdStart.class, "FABRIC8"),
                    timesFaster(2)),
            new Row(
                    "warm-start",
                    "Start, create, close",
                    new Jmh(WarmStart.class, "ours"),
                    FABRIC8,
                    new Jmh(WarmStart.class, "fabric8"),
                    timesFaster(5)),
            new Row(
                    "create-get",
                    "Create and get, 10,000 stored",
                    FreshJvm.asReported(FullServer.class, "FAKE", "10000", "get"),
                    FABRIC8,
                    FreshJvm.asReported(FullServer.class, "FABRIC8", "10000", "get")
                            .once(),
                    timesFaster(50)),
            new Row(
                    "create-get",
                    "The same on TLS",
                    FreshJvm.asReported(FullServer.class, "FAKE_TLS", "10000", "get"),
                    "kube-apiserver",
                    FreshJvm.asReported(FullServer.class, "REAL", "10000", "get")
                            .once(),
                    timesFaster(8)),
            new Row(
                    "create-scale",
                    "Create, 100,000 stored",
                    FreshJvm.asReported(FullServer.class, "FAKE", "100000"),
                    "ours, 10,000 stored",
                    FreshJvm.asReported(FullServer.class, "FAKE", "10000"),
                    atMostTimes(1.3)),
            new Row(
                    "cluster",
                    "A fresh environment to 3+5 machines running",
                    new Jmh(SmallCluster.class, "ours", BigCluster.WARM_UP_SECONDS),
                    "kube-apiserver becoming ready",
                    FreshJvm.asReported(RealStart.class),
                    timesFaster(20)),
            new Row(
                    "big-cluster",
                    "1,000 machines to running in 512 MB",
                    FreshJvm.asReported(BigCluster.class, "1000")
                            .withHeap("512m")
                            .once(),
                    "ours, 100 machines",
                    FreshJvm.asReported(BigCluster.class, "100")
                            .withHeap("512m")
                            .once(),
                    atMostTimes(12)),
            new Row(
                    "repository",
                    "Validate 10,000 files in 256 MB",
                    FreshJvm.asReported(BigRepository.class, "10000").withHeap("256m"),
                    "ours, 1,000 files",
                    FreshJvm.asReported(BigRepository.class, "1000").withHeap("256m"),
                    atMostTimes(12)),
            new Row(
                    "codec",
                    CODEC,
                    new Jmh(Codec.class, "ours"),
                    "official client's Gson",
                    new Jmh(Codec.class, "gson"),
                    timesFaster(1.5)),
            new Row(
                    "codec",
                    CODEC,
                    new Jmh(Codec.class, "ours"),
                    "fabric8's Jackson",
                    new Jmh(Codec.class, "jackson"),
                    timesFaster(1)),
            new Row(
                    "schema",
                    "Validate a parsed MicrovmMachine",
                    new Jmh(SchemaCheck.class, "ours"),
                    "networknt",
                    new Jmh(SchemaCheck.class, "networknt"),
                    timesFaster(3)),
            new Row(
                    "client",
                    "Get",
                    new Jmh(ClientReads.class, "oursGet"),
                    GENERIC,
                    new Jmh(ClientReads.class, "officialGet"),
                    timesFaster(1)),
            new Row(
                    "client",
                    "List 1,000",
                    new Jmh(ClientReads.class, "oursList"),
                    GENERIC,
                    new Jmh(ClientReads.class, "officialList"),
                    timesFaster(1.3)),
            new Row(
                    "flintlock",
                    "Get over loopback",
                    new Jmh(FlintlockGet.class, "ours"),
                    "bare generated stub",
                    new Jmh(FlintlockGet.class, "stub"),
                    atMostTimes(1.1)),
            copy("in"),
            copy("out"));

    private Rows() {}

    private static Row coldTests(String work, int tests, double target) {
        FreshJvm run = FreshJvm.untilItPrints(ColdTests.class, String.valueOf(tests));
        return new Row(
                "cold-tests",
                work,
                run.onJarsIn("benchmarks.today"),
                "0.1.0",
                run.onJarsIn("benchmarks.release"),
                timesFaster(target));
    }

    private static Row copy(String direction) {
        return new Row(
                "copy",
                "Copy 1 GiB " + direction + ", in 128 MB",
                FreshJvm.asReported(GuestCopy.class, direction, "copy").withHeap("128m"),
                "plain exec",
                FreshJvm.asReported(GuestCopy.class, direction, "exec").withHeap("128m"),
                timesFaster(0.8));
    }

    static List<String> names() {
        return Stream.concat(ALL.stream().map(Row::name).distinct(), Stream.of(Service.NAME))
                .toList();
    }
}
