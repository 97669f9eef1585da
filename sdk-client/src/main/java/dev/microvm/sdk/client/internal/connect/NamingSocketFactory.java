package dev.microvm.sdk.client.internal.connect;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** Sends {@code tls-server-name} as SNI, by which proxies such as Teleport's choose where a connection goes. */
final class NamingSocketFactory extends SSLSocketFactory {
    private final SSLSocketFactory usual;
    private final List<SNIServerName> names;

    NamingSocketFactory(SSLSocketFactory usual, String name) {
        this.usual = usual;
        try {
            // SNI allows neither an IP address nor a trailing dot.
            names = name.contains(":") || name.matches("[\\d.]+")
                    ? List.of()
                    : List.of(new SNIHostName(name.replaceFirst("\\.$", "").getBytes(StandardCharsets.UTF_8)));
        } catch (IllegalArgumentException e) {
            throw Misconfigured.because("The kubeconfig's tls-server-name is not a host name", e);
        }
    }

    /** OkHttp calls only this form, on a socket that it has connected itself. */
    @Override
    public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        SSLSocket socket = (SSLSocket) usual.createSocket(plain, host, port, autoClose);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setServerNames(names);
        socket.setSSLParameters(parameters);
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return createSocket(new Socket(host, port), host, port, true);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket(new Socket(host, port, local, localPort), host, port, true);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return createSocket(host.getHostAddress(), port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket(host.getHostAddress(), port, local, localPort);
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return usual.getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return usual.getSupportedCipherSuites();
    }
}
