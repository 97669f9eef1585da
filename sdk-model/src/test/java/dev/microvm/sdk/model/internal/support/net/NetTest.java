package dev.microvm.sdk.model.internal.support.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NetTest {
    @ParameterizedTest
    @CsvSource({
        "host-a.example:9090,host-a.example,9090",
        "10.0.0.5:1,10.0.0.5,1",
        "[2001:db8::1]:65535,2001:db8::1,65535"
    })
    void endpointsSurviveARoundTrip(String text, String host, int port) {
        assertThat(Endpoint.parse(text)).contains(new Endpoint(host, port));
        assertThat(new Endpoint(host, port)).hasToString(text);
    }

    @ParameterizedTest
    @CsvSource({
        "host,no port",
        "host:,no port",
        "[::1],no port",
        "http://host:1,scheme",
        "2001:db8::1:9090,brackets",
        ":9090,host name",
        "[host]:1,host name",
        "10.0.0.256:1,host name",
        "a b:1,host name",
        "host:0,port from",
        "host:65536,port from",
        "host:90/x,port from"
    })
    void aBadEndpointSaysWhatIsWrong(String text, String why) {
        assertThat(Endpoint.parse(text)).isEmpty();
        assertThat(Endpoint.problem(text).orElseThrow()).contains(why);
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:1,true",
        "127.8.0.1:1,true",
        "[::1]:1,true",
        "0.0.0.0:1,true",
        "128.0.0.1:1,false",
        "a.example:1,false"
    })
    void loopbackIsKnownWithoutALookUp(String text, boolean loopback) {
        assertThat(Endpoint.parse(text).orElseThrow().isLoopback()).isEqualTo(loopback);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "1",
                "1.2.3",
                "01.2.3.4",
                "1.2.3.4/8",
                "1::2::3",
                "1:2:3",
                "fe80::1%eth0",
                "12345::",
                "abc",
                ":::"
            })
    void onlyWholeLiteralsAreAddresses(String text) {
        assertThat(IpAddress.parse(text)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "10.0.0.0/8,10.244.0.0/16,true",
        "10.244.0.0/16,10.245.0.0/16,false",
        "10.0.0.77/24,10.0.0.128/25,true",
        "0.0.0.0/0,192.0.2.1/32,true",
        "::/0,10.0.0.0/8,false",
        "fd00::/8,fd12::/64,true",
        "fd00::/64,fd00:0:0:1::/64,false",
        "::ffff:10.0.0.0/104,::ffff:a01:1/128,true"
    })
    void overlapIsSymmetric(String first, String second, boolean overlap) {
        Cidr a = Cidr.parse(first).orElseThrow();
        Cidr b = Cidr.parse(second).orElseThrow();
        assertThat(List.of(a.overlaps(b), b.overlaps(a))).containsOnly(overlap);
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.1", "10.0.0.0/33", "::/129", "10.0.0.0/", "10.0.0.0/-1"})
    void aNetworkNeedsAPrefixLengthThatFits(String text) {
        assertThat(Cidr.parse(text)).isEmpty();
    }

    @Test
    void aProxyNeedsASchemeAndAPortAndHidesItsPassword() {
        assertThat(ProxyUrl.parse("HTTP://me:secret@proxy.example:3128/").orElseThrow())
                .hasToString("http://proxy.example:3128");
        assertThat(ProxyUrl.parse("proxy.example:3128")).isEmpty();
        assertThat(ProxyUrl.parse("http://proxy.example")).isEmpty();
    }
}
