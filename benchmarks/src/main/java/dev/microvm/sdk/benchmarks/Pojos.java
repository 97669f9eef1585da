package dev.microvm.sdk.benchmarks;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.kubernetes.client.common.KubernetesListObject;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ListMeta;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.NullUnmarked;

/** A MicrovmMachine as the users of the other clients write it: mutable classes, with only the fields that they need. */
@NullUnmarked
final class Pojos {
    private Pojos() {}

    static class Document {
        public String apiVersion;
        public String kind;

        public String getApiVersion() {
            return apiVersion;
        }

        public String getKind() {
            return kind;
        }
    }

    static final class Official extends Document implements KubernetesObject {
        public V1ObjectMeta metadata;
        public Spec spec;

        @Override
        public V1ObjectMeta getMetadata() {
            return metadata;
        }
    }

    static final class OfficialList extends Document implements KubernetesListObject {
        public V1ListMeta metadata;
        public List<Official> items;

        @Override
        public V1ListMeta getMetadata() {
            return metadata;
        }

        @Override
        public List<Official> getItems() {
            return items;
        }
    }

    static final class Fabric8 extends Document {
        public ObjectMeta metadata;
        public Spec spec;
    }

    static final class Spec {
        public Long vcpu;
        public Long memoryMb;
        public Kernel kernel;
        public Map<String, String> kernelCmdline;
        public Disk rootVolume;
        public List<Disk> volumes;
        public List<Nic> networkInterfaces;
        public List<Keys> sshPublicKeys;
    }

    static final class Kernel {
        public String image;
        public String filename;
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    static final class Disk {
        public String id;
        public String image;
        public String mountPoint;
        public Boolean readOnly;
    }

    static final class Nic {
        public String guestDeviceName;
        public String type;
    }

    static final class Keys {
        public String user;
        public List<String> authorizedKeys;
    }
}
