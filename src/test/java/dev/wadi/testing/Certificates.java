package dev.wadi.testing;

import java.nio.file.Path;

/** A self-signed certificate for the name localhost and no address, and its key, as PEM files. */
public record Certificates(String cert, String key) {
    public static Certificates forLocalhost() {
        Programs.require("openssl");
        Path folder = Programs.scratch("tls");
        String request = "cd \"$0\" && openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
                + " -addext subjectAltName=DNS:localhost -keyout key.pem -out cert.pem";
        Programs.run("sh", "-c", request, folder.toString());
        return new Certificates(folder + "/cert.pem", folder + "/key.pem");
    }
}
