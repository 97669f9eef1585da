package dev.microvm.sdk.model.internal.clusterapi.guest;

import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One requirement of a program in the guest, with the code that checks it. */
public record GuestRule(String id, String summary, BiConsumer<NodeSetup, Mistakes> body) {
    /** Collects the mistakes that a rule finds. */
    public static final class Mistakes {
        private static final int LONGEST_QUOTE = 80;

        private final GuestRule rule;
        private final boolean inCluster;
        private final Consumer<Mistake> sink;

        Mistakes(GuestRule rule, boolean inCluster, Consumer<Mistake> sink) {
            this.rule = rule;
            this.inCluster = inCluster;
            this.sink = sink;
        }

        static String quote(String value) {
            return GoText.quote(value.length() > LONGEST_QUOTE ? value.substring(0, LONGEST_QUOTE) + "..." : value);
        }

        /** Returns a collector for mistakes in the Cluster's fields. */
        Mistakes inCluster() {
            return new Mistakes(rule, true, sink);
        }

        void add(Mistake.Effect effect, Field field, String message) {
            sink.accept(new Mistake(rule, inCluster, field, effect, message));
        }

        void fails(Field field, String message) {
            add(Mistake.Effect.FAILS, field, message);
        }

        void likelyFails(Field field, String message) {
            add(Mistake.Effect.LIKELY_FAILS, field, message);
        }

        void harms(Field field, String message) {
            add(Mistake.Effect.HARMS, field, message);
        }

        /**
         * Reports a value that kubeadm rejects. An absent value passes, as does one that the guest fills in at boot.
         */
        void require(Field field, Predicate<String> isValid, String advice) {
            String text = field.string();
            if (!text.isEmpty() && NodeSetup.isLiteral(text) && !isValid.test(text)) {
                fails(field, "kubeadm refuses " + quote(text) + "; " + advice);
            }
        }
    }
}
