package dev.microvm.sdk.testing.client;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.Clusters;
import io.kubernetes.client.openapi.ApiClient;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/** Runs an operation in a client that dies just after one of its writes. */
final class Crashes {
    /** Simulates the death of the process: nothing in the SDK catches it or retries after it. */
    private static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    private Crashes() {}

    /** Counts the operation's writes in {@code writes}, and tells whether it got as far as that of this number. */
    static boolean isKilledAfterWrite(int number, AtomicInteger writes, Rig lab, Consumer<Clusters> operation) {
        return isClientKilledAfterWrite(number, writes, lab, client -> operation.accept(client.clusters()));
    }

    static boolean isClientKilledAfterWrite(
            int number, AtomicInteger writes, Rig lab, Consumer<MicrovmClient> operation) {
        OkHttpClient http = new OkHttpClient.Builder()
                .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
                .addInterceptor(chain -> {
                    Response response = chain.proceed(chain.request());
                    // A write that loses to a controller is sent again, and how often that happens is chance.
                    boolean write = response.code() != 409
                            && !chain.request().method().equals("GET")
                            && chain.request().url().queryParameter("dryRun") == null;
                    if (write && writes.incrementAndGet() == number) {
                        response.close();
                        throw new Killed();
                    }
                    return response;
                })
                .build();
        ApiClient api = new ApiClient(http).setBasePath(lab.server.url().toString());
        try (MicrovmClient client = MicrovmClient.builder().apiClient(api).build()) {
            operation.accept(client);
            return false;
        } catch (Killed expected) {
            return true;
        } finally {
            http.connectionPool().evictAll();
        }
    }
}
