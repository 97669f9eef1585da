package dev.microvm.sdk.javadoc;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.FlintlockFleet;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;

/** What the snippets of the docs take for granted. */
abstract class SnippetContext {
    MicrovmClient client;
    ClusterBlueprint blueprint;
    ClusterBlueprint lab;
    ClusterHandle cluster;
    Manifests manifests;
    MicrovmMachine machine;
    Map<String, Object> document;
    FlintlockClient host;
    HostAccess access;
    MicrovmSpec spec;
    FakeEnvironment fake;
    FakeApiServer server;
    Path path;
    String rootImage;
    String kernelImage;
    String token;
    FlintlockFleet fleet;
    String uid;
    String pem;
    String publicKey;
    String config;
    Path caFile;
    byte[] archive;
    List<Resource> crds;
    List<HostAccess> hosts;
    List<String> uidsInMyDatabase;
    Resources<MicrovmMachine> machines;
    Logger log;
    Object job;

    /** Stands for the user's own code under test. */
    record JobRunner(FlintlockClient client) {
        void run(Object job) {}
    }
}
